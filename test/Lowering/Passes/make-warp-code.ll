; Consecutive addresses get one test for the whole gang, and move as one vector. A load asks the
; runtime only if it leaves the memory that its route vouches for.
; RUN: run-passes %s h100 checked ..make-warp-code | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: define {{.*}}.warp(
; CHECK: @llvm.fshr.i64
; CHECK: call void @__gpuport_warp_check_row({{.*}}, i64 4, i64 %
; CHECK: <32 x float>
; CHECK: call void @__gpuport_warp_check_row({{.*}}, i64 4, i64 %
define ptx_kernel void @copy(ptr %in, ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = zext i32 %thread to i64
  %from = getelementptr float, ptr %in, i64 %index
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %index
  store float %value, ptr %to
  ret void
}
