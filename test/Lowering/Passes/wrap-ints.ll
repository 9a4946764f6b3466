; With checks, every int wraps round. Without them, sums keep the flag that vectorised loops need.
; RUN: run-passes %s h100 checked wrap-ints | FileCheck %s --check-prefixes=CHECK,ALL
; RUN: run-passes %s h100 unchecked wrap-ints | FileCheck %s --check-prefixes=CHECK,PRODUCTS

define i64 @index(i32 %row, i32 %width, i32 %column) {
  ; CHECK: %start = mul i32
  %start = mul nsw i32 %row, %width
  ; ALL: %index = add i32
  ; PRODUCTS: %index = add nsw i32
  %index = add nsw i32 %start, %column
  %wide = sext i32 %index to i64
  ; CHECK: %bytes = mul nsw i64
  %bytes = mul nsw i64 %wide, 4
  ret i64 %bytes
}
