; Blends two arrays of floats into a third, which may overlap them, and clamps. Both compilers vectorize it.
define i64 @kernel(ptr %a, ptr %b, ptr %c, i64 %count) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %count
  br i1 %more, label %body, label %done
body:
  %x_at = getelementptr inbounds i32, ptr %a, i64 %i
  %x_bits = load i32, ptr %x_at
  %x = sitofp i32 %x_bits to float
  %y_at = getelementptr inbounds i32, ptr %b, i64 %i
  %y_bits = load i32, ptr %y_at
  %y = sitofp i32 %y_bits to float
  %x_part = fmul float %x, 0.75
  %y_part = fmul float %y, 0.25
  %mixed = fadd float %x_part, %y_part
  %scaled = fmul float %mixed, 1.5
  %shifted = fsub float %scaled, 64.0
  %is_low = fcmp olt float %shifted, 0.0
  %raised = select i1 %is_low, float 0.0, float %shifted
  %is_high = fcmp ogt float %raised, 1023.0
  %clamped = select i1 %is_high, float 1023.0, float %raised
  %rounded = fadd float %clamped, 0.5
  %z = fptosi float %rounded to i32
  %z_at = getelementptr inbounds i32, ptr %c, i64 %i
  store i32 %z, ptr %z_at
  %next = add nsw i64 %i, 1
  br label %test
done:
  %first = load i32, ptr %c
  %wide = sext i32 %first to i64
  %result = add i64 %wide, %i
  ret i64 %result
}
