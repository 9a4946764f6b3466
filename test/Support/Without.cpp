// without FEATURES COMMAND...
// Runs a command on a system that seems to lack some of: namespaces (as in a
// container), mounts (as on Ubuntu 24.04), landlock, ptrace.

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <seccomp.h>
#include <unistd.h>

int main(int Count, char **Arguments) {
  if (Count < 3)
    return 2;
  scmp_filter_ctx Filter = seccomp_init(SCMP_ACT_ALLOW);
  auto Refuse = [&](const char *Feature, int Call, int Problem) {
    if (strstr(Arguments[1], Feature))
      seccomp_rule_add(Filter, SCMP_ACT_ERRNO(Problem), Call, 0);
  };
  Refuse("namespaces", SCMP_SYS(unshare), EPERM);
  Refuse("mounts", SCMP_SYS(mount), EACCES);
  Refuse("landlock", SCMP_SYS(landlock_create_ruleset), ENOSYS);
  Refuse("ptrace", SCMP_SYS(ptrace), EPERM);
  if (seccomp_load(Filter) == 0)
    execvp(Arguments[2], Arguments + 2);
  perror("without");
  return 2;
}
