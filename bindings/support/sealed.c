/* A file is its body, its note and a seal. Reading all of a large one to check it would take longer than most searches
 * that use it. So its time of change is set from its digest, and while that stands, nothing has written to it. */
#include "bindings/support/sealed.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
  uint64_t name, body_size, note_size, digest;
} Seal;

static Seal make_seal(const char *name, Bytes body, Bytes note) {
  return (Seal){XXH3_64bits(name, strlen(name)), body.size, note.size,
                XXH3_64bits_withSeed(body.data, body.size, XXH3_64bits(note.data, note.size))};
}

static long stamp_of(const Seal *seal) { return (long)(seal->digest % 999999999) + 1; }

static void stamp(int file, const Seal *seal) {
  struct stat status;
  if (fstat(file, &status) != 0) return;
  (void)futimens(file, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, {status.st_mtim.tv_sec, stamp_of(seal)}});
}

bool sealed_write(const char *draft, const char *path, const char *name, Bytes body, Bytes note) {
  FILE *file = fopen(draft, "wbe");
  if (!file) return false;
  Seal seal = make_seal(name, body, note);
  bool is_written = fwrite(body.data, 1, body.size, file) == body.size &&
                    fwrite(note.data, 1, note.size, file) == note.size && fwrite(&seal, sizeof seal, 1, file) == 1 &&
                    fflush(file) == 0 && fdatasync(fileno(file)) == 0;
  if (is_written) stamp(fileno(file), &seal);
  return fclose(file) == 0 && is_written && rename(draft, path) == 0;
}

static bool is_intact(Sealed *sealed, int file, const struct stat *status, const char *name) {
  Seal seal;
  const char *start = sealed->body.data;
  size_t room = sealed->size - sizeof seal;
  memcpy(&seal, start + room, sizeof seal);
  if (seal.name != XXH3_64bits(name, strlen(name)) || seal.body_size > room ||
      seal.note_size != room - seal.body_size) {
    return false;
  }
  sealed->body.size = seal.body_size;
  sealed->note = (Bytes){start + seal.body_size, seal.note_size};
  if (status->st_mtim.tv_nsec == stamp_of(&seal)) return true;
  if (make_seal(name, sealed->body, sealed->note).digest != seal.digest) return false;
  stamp(file, &seal);
  return true;
}

bool sealed_open(Sealed *sealed, const char *path, const char *name) {
  *sealed = (Sealed){0};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  struct stat status;
  bool has_seal = fstat(file, &status) == 0 && (size_t)status.st_size > sizeof(Seal);
  void *start = has_seal ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
  if (start != MAP_FAILED) *sealed = (Sealed){.body.data = start, .size = (size_t)status.st_size};
  if (sealed->size) madvise(start, sealed->size, MADV_HUGEPAGE);
  if (sealed->size && !is_intact(sealed, file, &status, name)) sealed_close(sealed);
  close(file);
  return sealed->size != 0;
}

void sealed_close(Sealed *sealed) {
  if (sealed->size) munmap((void *)sealed->body.data, sealed->size);
  *sealed = (Sealed){0};
}
