; Hashes a column, with its variables in memory, as a simple front end writes it. It stays scalar.
define i64 @kernel(ptr %a, ptr %b, ptr %c, i64 %count) {
entry:
  %hash = alloca i64
  %index = alloca i64
  store i64 -3750763034362895579, ptr %hash
  store i64 0, ptr %index
  br label %test
test:
  %i = load i64, ptr %index
  %more = icmp slt i64 %i, %count
  br i1 %more, label %body, label %done
body:
  %j = load i64, ptr %index
  %key_at = getelementptr inbounds i32, ptr %a, i64 %j
  %key = load i32, ptr %key_at
  %wide = zext i32 %key to i64
  %old = load i64, ptr %hash
  %mixed = xor i64 %old, %wide
  %product = mul i64 %mixed, 1099511628211
  %high = lshr i64 %product, 29
  %folded = xor i64 %product, %high
  %left = shl i64 %folded, 13
  %right = lshr i64 %folded, 51
  %rotated = or i64 %left, %right
  store i64 %rotated, ptr %hash
  %short = trunc i64 %rotated to i32
  %out_at = getelementptr inbounds i32, ptr %c, i64 %j
  store i32 %short, ptr %out_at
  %k = load i64, ptr %index
  %next = add nsw i64 %k, 1
  store i64 %next, ptr %index
  br label %test
done:
  %result = load i64, ptr %hash
  ret i64 %result
}
