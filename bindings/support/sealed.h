/* Files that are written whole or not at all, and mapped into memory only if they are still as they were written. */
#ifndef SEARCHLAB_SEALED_H
#define SEARCHLAB_SEALED_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const void *data;
  size_t size;
} Bytes;

typedef struct {
  Bytes body, note; /* the body starts on a page */
  size_t size;      /* of the whole mapping */
} Sealed;

/* Writes at `draft`, and then moves that to `path`. `name` says what the file is, so that no other can stand for it. */
bool sealed_write(const char *draft, const char *path, const char *name, Bytes body, Bytes note);

bool sealed_open(Sealed *sealed, const char *path, const char *name);
void sealed_close(Sealed *sealed);

#endif
