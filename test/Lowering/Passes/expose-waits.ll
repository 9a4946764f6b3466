; A loop that polls memory lets other threads run. A loop that counts does not need to.
; RUN: run-passes %s h100 unchecked expose-waits | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @poll(
; CHECK: call void @__gpuport_
define void @poll(ptr %flag) {
entry:
  br label %loop
loop:
  %seen = load atomic i32, ptr %flag monotonic, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @count(
; CHECK-NOT: call
; CHECK: ret void
define void @count(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %i, ptr %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}
