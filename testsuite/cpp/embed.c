/* { dg-do run } */
/* { dg-options "-std=c23" } */
#include <string.h>

#if __has_embed("support/two-bytes.txt") != __STDC_EMBED_FOUND__ || __has_embed("absent") \
    || __has_embed("support/two-bytes.txt" limit(0)) != __STDC_EMBED_EMPTY__ || __has_embed("embed.c" acme::zip(1))
#error __has_embed
#endif

const char text[] = {
#embed "support/two-bytes.txt" prefix('<',) suffix(, '>',)
#embed "support/two-bytes.txt" limit(2 - 1) suffix(,)
#embed "support/two-bytes.txt" limit(0) prefix('x') if_empty('.',)
    0};

int main(void) { return strcmp(text, "<AB>A.") != 0; }
