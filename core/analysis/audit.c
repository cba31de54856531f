#include "core/analysis/audit.h"

static bool is_simpler(const Atlas *atlas, StateId id, Finding than) {
  return than.state == NO_STATE || atlas_cost(atlas, id) < atlas_cost(atlas, than.state);
}

Finding audit_overestimate(const Atlas *atlas, const double *h) {
  Finding finding = NO_FINDING;
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    if (h[id] > atlas_cost(atlas, id) && exceeds(h[id], atlas_cost(atlas, id)) && is_simpler(atlas, id, finding)) {
      finding.state = id;
    }
  }
  return finding;
}

Finding audit_inconsistency(const Atlas *atlas, const double *h) {
  const Edges *out = &atlas->out;
  Finding finding = NO_FINDING;
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    if (atlas_is(atlas, id, ATLAS_GOAL) && exceeds(fabs(h[id]), 0)) return (Finding){id, NO_STATE, NAN};
    for (Span span = edges_of(out, id); span.first < span.end; span.first++) {
      Finding move = {id, edge_end(out, span.first), edge_cost(out, span.first)};
      double bound = move.cost + h[move.other];
      if (h[id] > bound && exceeds(h[id], bound) && is_simpler(atlas, id, finding)) finding = move;
    }
  }
  return finding;
}

bool audit_is_ever_above(const Atlas *atlas, const double *h, const double *rival) {
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    if (h[id] > rival[id] && exceeds(h[id], rival[id])) return true;
  }
  return false;
}

void audit_informedness(const Atlas *atlas, const double *h, double reach, double width, Band *bands, size_t count) {
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    double cost = atlas_cost(atlas, id);
    if (cost == 0 || cost > reach) continue;
    size_t index = (size_t)ceil(cost / width) - 1;
    Band *band = &bands[index < count ? index : count - 1];
    *band = (Band){band->states + 1, band->h + h[id], band->cost + cost, band->share + h[id] / cost};
  }
}

/* A cheaper path than the one known would have to come from a state that is not expanded, and so by way of its edge. */
double audit_exact_reach(const Atlas *atlas) {
  double reach = INFINITY;
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    if (atlas_is(atlas, id, ATLAS_EXPANDED)) continue;
    if (atlas_is(atlas, id, ATLAS_GOAL)) return 0;
    for (Span span = edges_of(&atlas->in, id); span.first < span.end; span.first++) {
      reach = fmin(reach, atlas_cost(atlas, edge_end(&atlas->in, span.first)) + edge_cost(&atlas->in, span.first));
    }
  }
  return reach;
}
