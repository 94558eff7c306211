/* An argument whose value a builtin can do without still has its effects. */
int main(void) {
    int count = 0, value = 0, expected = 0;
    __atomic_compare_exchange_n(&value, &expected, 1, count++, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
    (void)__atomic_is_lock_free(sizeof value, &value + (count++ < 0));
    return count != 2;
}
