#ifndef GUARDED
#define GUARDED
+10
#endif
