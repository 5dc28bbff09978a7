; A query: the revenue of the rows whose quantity and discount lie in given ranges. weft vectorizes it.
define i64 @kernel(ptr %a, ptr %b, ptr %c, i64 %count) {
entry:
  %empty = icmp eq i64 %count, 0
  br i1 %empty, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i64 [ 0, %entry ], [ %new_sum, %latch ]
  %quantity_at = getelementptr inbounds i32, ptr %a, i64 %i
  %quantity = load i32, ptr %quantity_at
  %discount_at = getelementptr inbounds i32, ptr %b, i64 %i
  %discount = load i32, ptr %discount_at
  %price_at = getelementptr inbounds i32, ptr %c, i64 %i
  %price = load i32, ptr %price_at
  %few = icmp slt i32 %quantity, 600
  %above = icmp sge i32 %discount, 100
  %below = icmp sle i32 %discount, 700
  %between = and i1 %above, %below
  %wanted = and i1 %few, %between
  br i1 %wanted, label %take, label %latch
take:
  %rest = sub nsw i32 1000, %discount
  %wide_rest = sext i32 %rest to i64
  %wide_price = sext i32 %price to i64
  %revenue = mul nsw i64 %wide_price, %wide_rest
  %added = add nsw i64 %sum, %revenue
  br label %latch
latch:
  %new_sum = phi i64 [ %added, %take ], [ %sum, %loop ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  br label %done
done:
  %result = phi i64 [ 0, %entry ], [ %new_sum, %exit ]
  ret i64 %result
}
