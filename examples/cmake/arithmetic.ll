define i64 @add(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  ret i64 %sum
}

define i64 @times(i64 %a, i64 %b) {
  %product = mul i64 %a, %b
  ret i64 %product
}

define i64 @gcd(i64 %a, i64 %b) {
  %is_done = icmp eq i64 %b, 0
  br i1 %is_done, label %done, label %again
done:
  ret i64 %a
again:
  %rest = urem i64 %a, %b
  %divisor = call i64 @gcd(i64 %b, i64 %rest)
  ret i64 %divisor
}

define i64 @lcm(i64 %a, i64 %b) {
  %divisor = call i64 @gcd(i64 %a, i64 %b)
  %part = udiv i64 %a, %divisor
  %multiple = call i64 @times(i64 %part, i64 %b)
  ret i64 %multiple
}
