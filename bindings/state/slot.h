/* A slot is the bits of a packed state that hold one Lua value. The interpreter and compiled code both read and
 * write slots through this file; in compiled code the Codes are constants, and most of it folds away.
 *
 * A slot is a code of `width` bits. Slots that have held a float or a very large integer also have 64 bits of
 * payload, and with floats two bits of form. A whole float is kept as the integer that it equals, and only the
 * form, which is not part of a state's identity, says that it was a float: so 1 and 1.0 are the same state.
 *
 * Nil is all zeros, and so is everything inside a table that is not there. */
#ifndef SEARCHLAB_SLOT_H
#define SEARCHLAB_SLOT_H

#include "bindings/state/value.h"

/* The first code of each kind of value. A kind that the slot cannot hold starts where the next one does. */
typedef struct {
  Word booleans; /* below it: nil */
  Word table;
  Word wide; /* an integer in the payload, then a float in the payload */
  Word strings;
  Word integers;
  Word end;
  int64_t lowest_integer;
  unsigned width;
} Codes;

enum { PAYLOAD_BITS = 64, FORM_BITS = 2 };
enum { FORM_PLAIN, FORM_WHOLE_FLOAT, FORM_MINUS_ZERO };

/* What is known of a slot's place: the number of the word that it lies in, or one of these. */
enum { IN_SOME_WORD = -1, ANYWHERE = -2 };

ALWAYS_INLINE Word bits_read(const Word *state, size_t at, unsigned width, int place) {
  if (width == 0) return 0;
  size_t word = place >= 0 ? (size_t)place : at / 64;
  Word bits = state[word] >> at % 64;
  if (place == ANYWHERE && at % 64 + width > 64) bits |= state[word + 1] << (-at % 64);
  return bits & ~(Word)0 >> (64 - width);
}

ALWAYS_INLINE void bits_write(Word *state, size_t at, unsigned width, int place, Word bits) {
  if (width == 0) return;
  size_t word = place >= 0 ? (size_t)place : at / 64;
  Word mask = ~(Word)0 >> (64 - width);
  state[word] = (state[word] & ~(mask << at % 64)) | bits << at % 64;
  if (place == ANYWHERE && at % 64 + width > 64) {
    state[word + 1] = (state[word + 1] & ~(mask >> (-at % 64))) | bits >> (-at % 64);
  }
}

/* As bits_write, where the bits are zero. */
ALWAYS_INLINE void bits_add(Word *state, size_t at, unsigned width, Word bits) {
  state[at / 64] |= bits << at % 64;
  if (at % 64 + width > 64) state[at / 64 + 1] |= bits >> (-at % 64);
}

ALWAYS_INLINE void bits_clear(Word *state, size_t at, size_t count) {
  for (size_t done = 0; done < count; done += 64) {
    bits_write(state, at + done, count - done < 64 ? (unsigned)(count - done) : 64, ANYWHERE, 0);
  }
}

ALWAYS_INLINE bool slot_has_payload(const Codes *codes) { return codes->strings > codes->wide; }

ALWAYS_INLINE bool slot_has_form(const Codes *codes) { return codes->strings > codes->wide + 1; }

ALWAYS_INLINE Value slot_read_wide(const Codes *codes, const Word *state, size_t at, int place, Word code) {
  int64_t payload = (int64_t)bits_read(state, at + codes->width, PAYLOAD_BITS, place);
  if (!slot_has_form(codes)) return (Value){TAG_INTEGER, payload};
  if (code > codes->wide) return (Value){TAG_FLOAT, payload};
  Word form = bits_read(state, at + codes->width + PAYLOAD_BITS, FORM_BITS, place);
  if (form == FORM_PLAIN) return (Value){TAG_INTEGER, payload};
  return (Value){TAG_FLOAT, float_to_bits(form == FORM_MINUS_ZERO ? -0.0 : (double)payload)};
}

ALWAYS_INLINE Value slot_read(const Codes *codes, const Word *state, size_t at, int place) {
  Word code = bits_read(state, at, codes->width, place);
  if (codes->end > codes->integers && code >= codes->integers) {
    return (Value){TAG_INTEGER, (int64_t)(code - codes->integers) + codes->lowest_integer};
  }
  if (codes->integers > codes->strings && code >= codes->strings) {
    return (Value){TAG_STRING, (int64_t)(code - codes->strings)};
  }
  if (slot_has_payload(codes) && code >= codes->wide) return slot_read_wide(codes, state, at, place, code);
  if (codes->wide > codes->table && code >= codes->table) return (Value){TAG_TABLE, (int64_t)at};
  if (codes->table > codes->booleans && code >= codes->booleans) {
    return (Value){TAG_FALSE + (int)(code - codes->booleans), 0};
  }
  return (Value){TAG_NIL, 0};
}

typedef struct {
  bool fits;
  Word code, payload, form;
} Encoding;

ALWAYS_INLINE Encoding slot_encode_float(const Codes *codes, double number) {
  if (!float_is_integer(number)) {
    return (Encoding){slot_has_form(codes) && number == number, codes->wide + 1, (Word)float_to_bits(number), 0};
  }
  Word form = number == 0 && float_to_bits(number) < 0 ? FORM_MINUS_ZERO : FORM_WHOLE_FLOAT;
  return (Encoding){slot_has_form(codes), codes->wide, (Word)(int64_t)number, form};
}

ALWAYS_INLINE Encoding slot_encode(const Codes *codes, Value value) {
  Word bits = (Word)value.bits;
  switch (value.tag) {
    case TAG_NIL:
      return (Encoding){codes->booleans > 0, 0, 0, 0};
    case TAG_FALSE:
    case TAG_TRUE:
      return (Encoding){codes->table > codes->booleans, codes->booleans + (Word)(value.tag - TAG_FALSE), 0, 0};
    case TAG_INTEGER:
      if (slot_has_payload(codes)) return (Encoding){true, codes->wide, bits, 0};
      bits -= (Word)codes->lowest_integer;
      return (Encoding){bits < codes->end - codes->integers, codes->integers + bits, 0, 0};
    case TAG_FLOAT:
      return slot_encode_float(codes, bits_to_float(value.bits));
    case TAG_STRING:
      return (Encoding){bits < codes->integers - codes->strings, codes->strings + bits, 0, 0};
    default:
      return (Encoding){value.tag == TAG_TABLE && codes->wide > codes->table, codes->table, 0, 0};
  }
}

/* False, with nothing written, if the slot cannot hold the value. Of a table it writes only that it is there. */
ALWAYS_INLINE bool slot_write(const Codes *codes, Word *state, size_t at, int place, Value value) {
  Encoding encoding = slot_encode(codes, value);
  if (UNLIKELY(!encoding.fits)) return false;
  bits_write(state, at, codes->width, place, encoding.code);
  if (slot_has_payload(codes)) bits_write(state, at + codes->width, PAYLOAD_BITS, place, encoding.payload);
  if (slot_has_form(codes)) bits_write(state, at + codes->width + PAYLOAD_BITS, FORM_BITS, place, encoding.form);
  return true;
}

#endif
