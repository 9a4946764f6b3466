// The runtime's rand and its kin give the C library's numbers, before and after a second thread starts.
//
// RUN: gpuport run %s > %t.ours
// RUN: clang++ -x c++ -O1 -pthread %s -o %t.plain && %t.plain | diff - %t.ours

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

void draw() {
  int first = rand();
  printf("%d %ld\n", first, random());
}

void *skipMany(void *) {
  for (int i = 0; i < 100000; ++i)
    rand();
  return nullptr;
}

int main() {
  draw();
  srand(42);
  draw();
  alignas(int) static char table[64];
  char *usual = initstate(7, table, sizeof table);
  draw();
  printf("%d %d\n", setstate(usual) == table, initstate(1, table, 4) == nullptr);
  draw();
  srandom(0);
  pthread_t other;
  pthread_create(&other, nullptr, skipMany, nullptr);
  skipMany(nullptr);
  pthread_join(other, nullptr);
  draw();
}
