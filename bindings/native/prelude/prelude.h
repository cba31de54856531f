/* What every kernel starts with. */
#include "bindings/native/prelude/control.h"
#include "bindings/native/prelude/numbers.h"
#include "bindings/native/prelude/random.h"
#include "bindings/native/prelude/strings.h"
#include "bindings/state/slot.h"
#include "core/patterns/table.h"
