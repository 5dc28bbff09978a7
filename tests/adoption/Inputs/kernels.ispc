// Divergent loops, gathers, scatters, reductions, lane operations and the maths library.
export void escape_times(uniform int counts[], uniform int width, uniform int height) {
    foreach (y = 0 ... height, x = 0 ... width) {
        int real = 0, imaginary = 0, count = 0;
        for (; count < 50 && real * real + imaginary * imaginary < (4 << 16); count++) {
            int next = ((real * real - imaginary * imaginary) >> 8) + x * 768 / width - 512;
            imaginary = ((real * imaginary) >> 7) + y * 512 / height - 256;
            real = next;
        }
        counts[y * width + x] = count;
    }
}

export uniform float waves(uniform float out[], uniform const int order[], uniform int count) {
    float greatest = 0;
    foreach (i = 0 ... count) {
        float value = sqrt((float)order[order[i] % count]) + floor(i * 0.25f);
        value = i % 3 == 0 ? sin(value) : min(exp(value * 0.01f), 1.5f) + rcp(value + 1) + rsqrt(value + 1);
        out[(i * 7) % count] = value;
        greatest = max(greatest, abs(value));
    }
    return reduce_max(greatest);
}

export uniform int64 select_odd(uniform int out[], uniform const int values[], uniform int count) {
    uniform int size = 0;
    int64 sum = 0;
    foreach (i = 0 ... count) {
        sum += (unsigned int8)saturating_add((unsigned int8)values[i], (unsigned int8)230) + (int)round((double)values[i] / 3);
        if (values[i] & 1)
            size += packed_store_active(&out[size], values[i]);
    }
    return reduce_add(sum) * 10000 + size;
}
