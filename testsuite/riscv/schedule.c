/* Each core is scheduled by its own model, which puts work between a load and its use.  */
/* { dg-options "-O2 -fdump-rtl-sched2-details" } */
/* { dg-levels -mtune=generic -mtune=rocket -mcpu=sifive-u74 -mcpu=c906fd -mcpu=c908 -mcpu=c910 -mcpu=e906 } */

long sum (const long *p, long *q, long a, long b)
{
  long product = *p * a;
  return product + (a ^ b);
}

/* { dg-final { scan-assembler {\tl[wd]\t.*\txor\t.*\t(th\.)?mul} } } */
/* { dg-final { scan-rtl-dump {cycle +0: i\d+ \(generic_load\)} sched2 { target { any-opts -mtune=generic } } } } */
/* { dg-final { scan-rtl-dump {cycle +2: i\d+ \(rocket_multiply\)} sched2 { target { any-opts -mtune=rocket } } } } */
/* { dg-final { scan-rtl-dump {cycle +0: i\d+ \(sifive7_alu\)} sched2 { target { any-opts -mcpu=sifive-u74 } } } } */
/* { dg-final { scan-rtl-dump {cycle +2: i\d+ \(c906_multiply\)} sched2 { target { any-opts -mcpu=c906fd } } } } */
/* { dg-final { scan-rtl-dump {cycle +0: i\d+ \(c908_alu\)} sched2 { target { any-opts -mcpu=c908 } } } } */
/* { dg-final { scan-rtl-dump {cycle +3: i\d+ \(c910_multiply\)} sched2 { target { any-opts -mcpu=c910 } } } } */
/* { dg-final { scan-rtl-dump {cycle +2: i\d+ \(e906_multiply\)} sched2 { target { any-opts -mcpu=e906 } } } } */
