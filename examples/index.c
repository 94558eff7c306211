/* With -march=rv64gc_xthead, the shift and the addition become one th.addsl. */
long index_of(long base, long element) { return base + (element << 2); }
