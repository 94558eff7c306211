typedef struct { float x, y; } Point;
typedef struct { char flip; Point origin; double scale; short count; Point *points; } Job;

static __device__ __noinline__ Point moved(Point point, Point origin, float scale) {
  Point result = {(point.x - origin.x) * scale, (point.y - origin.y) * scale};
  return result;
}

extern "C" __global__ void struct_arguments(Job job, signed char bias) {
  if (threadIdx.x < job.count) {
    Point point = moved(job.points[threadIdx.x], job.origin, job.scale);
    job.points[threadIdx.x].x = (job.flip ? point.y : point.x) + bias;
    job.points[threadIdx.x].y = job.flip ? point.x : point.y;
  }
}
