; What --link makes of approximate maths, and of calls of C's functions.
; RUN: %weft opt -S -mcpu=sm_90 --link %libdevice %s | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: %weft opt -S -mcpu=sm_75 --link %libdevice %s | FileCheck %s --check-prefixes=CHECK,OLD
; RUN: %weft -mcpu=sm_75 --link %libdevice %s -o %t.ptx && not grep extern %t.ptx && ptxas -c -O0 -arch=sm_75 %t.ptx -o %t.o

target triple = "nvptx64-nvidia-cuda"

declare float @atan2f(float, float)

; CHECK-LABEL: define float @choices(
; NEW: call afn float @llvm.tanh.f32(
; OLD: call float @__nv_tanhf(
; CHECK: call float @__nv_fast_tanf(
; CHECK: call float @__nv_powf(
; CHECK: call float @__nv_atan2f(
define float @choices(float %x) {
  %tanh = call afn float @llvm.tanh.f32(float %x)
  %tan = call afn float @llvm.tan.f32(float %tanh)
  %pow = call afn float @llvm.pow.f32(float %tan, float %x)
  %angle = call float @atan2f(float %pow, float %x)
  ret float %angle
}

; CHECK-LABEL: define { <2 x half>, <2 x i32> } @pairs(
; CHECK-COUNT-2: call float @__nv_frexpf(
define { <2 x half>, <2 x i32> } @pairs(<2 x half> %x) {
  %parts = call { <2 x half>, <2 x i32> } @llvm.frexp.v2f16.v2i32(<2 x half> %x)
  ret { <2 x half>, <2 x i32> } %parts
}
