#define LAST __FILE_NAME__
