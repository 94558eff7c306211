/* An attribute that has no effect where it stands is reported. */
/* { dg-do compile } */
struct __attribute__((packed)) later; /* { dg-warning "'packed' attribute ignored" } */
struct __attribute__((aligned(8))) later *pointer; /* { dg-warning "'aligned' attribute ignored" } */
struct __attribute__((packed)) later { char c; int i; };
enum __attribute__((aligned(8))) wide { WIDE }; /* { dg-warning "'aligned' attribute ignored" } */
enum __attribute__((packed)) narrow { NARROW };
int value __attribute__((noinline)); /* { dg-warning "'noinline' attribute ignored" } */
int other __attribute__((no_such_thing)); /* { dg-warning "'no_such_thing' attribute directive ignored" } */
struct [[deprecated]] old;
struct old *relic; /* { dg-warning "'old' is deprecated" } */
