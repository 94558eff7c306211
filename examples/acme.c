long mask(long a, long b) { return (b << 3) & ~a; }
