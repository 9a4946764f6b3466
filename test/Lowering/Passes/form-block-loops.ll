; A barrier that all threads reach parts two loops over the threads, and is gone. One that only
; some reach is left for the fibers.
; RUN: run-passes %s h100 unchecked ..form-block-loops > %t
; RUN: FileCheck %s < %t
; RUN: test "$(grep -c 'call void @__gpuport_barrier' %t)" = 1

target triple = "nvptx64-nvidia-cuda"

; CHECK: define {{.*}}some
; CHECK: call void @__gpuport_barrier()
define ptx_kernel void @some(ptr %data) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %thread, 0
  br i1 %first, label %wait, label %done
wait:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %done
done:
  ret void
}

; CHECK: define {{.*}}all{{.*}}block
; CHECK: !llvm.loop
; CHECK: !llvm.loop
define ptx_kernel void @all(ptr %data) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr %data, i32 %thread
  %next = getelementptr i32, ptr %own, i32 1
  %value = load i32, ptr %next
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  store i32 %value, ptr %own
  ret void
}
