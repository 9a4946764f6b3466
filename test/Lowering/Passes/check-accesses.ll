; Each access goes to the address that its check returns.
; RUN: run-passes %s h100 checked ..analyze-kernels check-accesses | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: [[FROM:%.*]] = call ptr @__gpuport_load_word(ptr %from, ptr %in,
; CHECK: load float, ptr [[FROM]]
; CHECK: [[TO:%.*]] = call ptr @__gpuport_store_word(ptr %to, ptr %out,
; CHECK: store float %{{.*}}, ptr [[TO]]
define ptx_kernel void @copy(ptr %in, ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %from = getelementptr float, ptr %in, i32 %thread
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i32 %thread
  store float %value, ptr %to
  ret void
}
