; NVIDIA's intrinsics become the neutral operations, and none is left.
; RUN: run-passes %s h100 unchecked ..pin-arithmetic | FileCheck %s --implicit-check-not=llvm.nvvm

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @rotate(ptr %out) {
  ; CHECK: call i32 @__gpuport_coordinate(i32 0)
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ; CHECK: call void @__gpuport_barrier()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ; CHECK: call i32 @__gpuport_shuffle(i32 -1,
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %thread, i32 1, i32 31)
  %place = getelementptr i32, ptr %out, i32 %thread
  store i32 %other, ptr %place
  ret void
}
