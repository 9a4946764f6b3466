#include <cstdio>

__global__ void statements() {
  printf("a%d ", threadIdx.x);
  if (threadIdx.x != 1)
    printf("b%d ", threadIdx.x);
  for (int Turn = 0; Turn < 2; ++Turn)
    printf("%s%d ", Turn ? "d" : "c", threadIdx.x);
}

__global__ void greet(const char *Name) { printf("hello, %s\n", Name); }

int main(int ArgumentCount, char **Arguments) {
  if (ArgumentCount > 1)
    greet<<<1, 1>>>(Arguments[1]);
  else
    statements<<<1, 3>>>();
  return synchronize();
}
