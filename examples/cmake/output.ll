declare i32 @putchar(i32)

define internal void @print_digits(i64 %number) {
  %leading = udiv i64 %number, 10
  %has_more = icmp ne i64 %leading, 0
  br i1 %has_more, label %more, label %last
more:
  call void @print_digits(i64 %leading)
  br label %last
last:
  %digit = urem i64 %number, 10
  %narrow = trunc i64 %digit to i32
  %character = add i32 %narrow, 48
  call i32 @putchar(i32 %character)
  ret void
}

define void @print(i64 %number) {
  call void @print_digits(i64 %number)
  call i32 @putchar(i32 10)
  ret void
}
