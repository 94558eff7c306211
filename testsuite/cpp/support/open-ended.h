#ifndef OPEN_ENDED
#define OPEN_ENDED
#endif
+100
