/* The smallest automaton that accepts a sorted set of keys, by Daciuk's method: the nodes along the latest key are
 * open, and once a later key has left one, it is merged with any finished node that has the same arcs. */
#include "core/patterns/build.h"

enum { BYTES = 256, MOST_ARCS = 1 << 22, PACKING_WINDOW = 4 * BYTES };

/* A byte, and above it the node that it leads to. Node 0 is where every key ends. */
typedef uint32_t Link;

typedef struct {
  uint32_t first, degree; /* among the links */
  uint32_t keys;          /* that it accepts */
  uint32_t address;
} Node;

typedef struct {
  uint32_t degree;
  Link links[BYTES];
} OpenNode;

typedef struct {
  Buffer nodes, links, slots, open;
  uint32_t node_count, link_count;
  size_t most_links, slot_count;
  Budget *budget;
} Builder;

static Node *node_at(const Builder *self, uint32_t index) { return (Node *)self->nodes.data + index; }

static const Link *links_of(const Builder *self, const Node *node) { return (Link *)self->links.data + node->first; }

static uint32_t *find_slot(const Builder *self, const Link *links, uint32_t degree) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < degree; i++) hash = (hash + links[i] + 1) * 0x9E3779B97F4A7C15U;
  for (size_t at = hash >> 32;; at++) {
    uint32_t *slot = (uint32_t *)self->slots.data + (at & (self->slot_count - 1)), same = 0;
    if (!*slot) return slot;
    const Node *node = node_at(self, *slot);
    while (same < degree && node->degree == degree && links_of(self, node)[same] == links[same]) same++;
    if (same == degree) return slot;
  }
}

static bool grow_slots(Builder *self) {
  self->slot_count = self->slot_count ? 4 * self->slot_count : BYTES;
  buffer_free(&self->slots, self->budget);
  if (!buffer_grow(&self->slots, self->slot_count * sizeof(uint32_t), self->budget)) return false;
  for (uint32_t i = 1; i < self->node_count; i++) {
    *find_slot(self, links_of(self, node_at(self, i)), node_at(self, i)->degree) = i;
  }
  return true;
}

/* Returns the finished node that stands for an open one; or 0, where there are too many or the budget has stopped. */
static uint32_t finish(Builder *self, OpenNode *open) {
  if (2 * (size_t)self->node_count >= self->slot_count && !grow_slots(self)) return 0;
  uint32_t degree = open->degree, *slot = find_slot(self, open->links, degree);
  open->degree = 0;
  if (*slot) return *slot;
  if (self->link_count + degree > self->most_links ||
      !buffer_reserve(&self->links, (self->link_count + degree) * sizeof(Link), self->budget) ||
      !buffer_reserve(&self->nodes, (self->node_count + 1) * sizeof(Node), self->budget)) {
    return 0;
  }
  Node *node = node_at(self, self->node_count);
  *node = (Node){self->link_count, .degree = degree};
  for (uint32_t i = 0; i < degree; i++) {
    ((Link *)self->links.data)[self->link_count++] = open->links[i];
    node->keys += node_at(self, open->links[i] >> 8)->keys;
  }
  return *slot = self->node_count++;
}

/* Its root is then the last node. */
static bool read_keys(Builder *self, Keys keys) {
  const uint8_t *key = keys.bytes;
  OpenNode *open = self->open.data;
  *node_at(self, self->node_count++) = (Node){.keys = 1};
  for (size_t left = keys.count; left--; key += keys.stride) {
    size_t shared = 0; /* with the next key */
    while (left && shared < keys.size && key[shared] == key[keys.stride + shared]) shared++;
    uint32_t next = 0;
    for (size_t place = keys.size; place-- > shared;) {
      open[place].links[open[place].degree++] = key[place] | next << 8;
      if ((place > shared || !left) && !(next = finish(self, &open[place]))) return false;
    }
    if (left % (1 << 16) == 0 && !budget_poll(self->budget)) return false;
  }
  return true;
}

enum { HOLDS_ARC = 1, STARTS_NODE = 2 };

/* A place with no arc is made to look like an arc of a node at an address that none is given. */
static bool is_spare_address(uint32_t address) { return address % BYTES == BYTES - 1; }

static bool fits_at(const Builder *self, const Node *node, const uint8_t *uses, uint32_t address) {
  if (is_spare_address(address) || uses[address] & STARTS_NODE) return false;
  for (uint32_t i = 0; i < node->degree; i++) {
    if (uses[address + (links_of(self, node)[i] & 0xFF)] & HOLDS_ARC) return false;
  }
  return true;
}

/* Gives each node the first address near the end at which it fits, the root 0. Returns the places taken, or 0. */
static size_t place_nodes(Builder *self) {
  Buffer uses = {0};
  uint32_t highest = 0, index = self->node_count - 1;
  for (; index > 0 && highest < 2 * self->most_links && buffer_reserve(&uses, highest + 3 * BYTES, self->budget);
       index--) {
    Node *node = node_at(self, index);
    uint8_t *use = uses.data;
    node->address = highest > PACKING_WINDOW ? highest - PACKING_WINDOW : 0;
    while (!fits_at(self, node, use, node->address)) node->address++;
    use[node->address] |= STARTS_NODE;
    for (uint32_t i = 0; i < node->degree; i++) use[node->address + (links_of(self, node)[i] & 0xFF)] |= HOLDS_ARC;
    if (node->address > highest) highest = node->address;
    if (index % 1024 == 0 && !budget_poll(self->budget)) break;
  }
  buffer_free(&uses, self->budget);
  return index ? 0 : highest + BYTES;
}

static void write_arcs(const Builder *self, Arc *arcs, size_t count) {
  for (size_t place = 0; place < count; place++) arcs[place] = arc_make((uint8_t)(place + 1), 0, 0);
  for (uint32_t index = 1; index < self->node_count; index++) {
    const Node *node = node_at(self, index);
    uint32_t passed = 0;
    for (uint32_t i = 0; i < node->degree; i++) {
      Link link = links_of(self, node)[i];
      const Node *next = node_at(self, link >> 8);
      arcs[node->address + (link & 0xFF)] = arc_make((uint8_t)link, next->address, passed);
      passed += next->keys;
    }
  }
}

size_t automaton_build(Keys keys, size_t most_bytes, Buffer *arcs, Budget *budget) {
  Builder self = {.most_links = most_bytes / sizeof(Arc) < MOST_ARCS ? most_bytes / sizeof(Arc) : MOST_ARCS,
                  .budget = budget};
  bool is_read = buffer_grow(&self.open, keys.size * sizeof(OpenNode), budget) &&
                 buffer_grow(&self.nodes, sizeof(Node), budget) && read_keys(&self, keys);
  size_t count = is_read ? place_nodes(&self) : 0;
  if (count * sizeof(Arc) > most_bytes) count = 0;
  if (count && buffer_grow(arcs, count * sizeof(Arc), budget)) write_arcs(&self, arcs->data, count);
  Buffer *buffers[] = {&self.nodes, &self.links, &self.slots, &self.open};
  for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) buffer_free(buffers[i], budget);
  return budget->stop ? 0 : count;
}
