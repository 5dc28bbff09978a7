/* backends/x86/select/rounding.h: GET_ROUNDING and SET_ROUNDING. */
#pragma once
#include "backends/x86/select/selector.h"

void x86_select_rounding(Selector *selector, Value v);
