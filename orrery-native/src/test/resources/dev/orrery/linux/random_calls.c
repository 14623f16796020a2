/*
 * Makes system calls with random arguments: random_calls SEED COUNT. Before each it prints how many have
 * succeeded, and the call.
 * It is for a simulated host alone, where no call that it makes reaches the real kernel.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PICK(array) ((array)[below(COUNT(array))])
#define CALL(name, kinds) {SYS_##name, #name, kinds}

enum { REPORT_FD = 200, SLOT = 512, SLOTS = 128, ARENA = SLOT * SLOTS };

/*
 * A letter for each argument: Descriptor, Number, Path, Words, socket Address, Vector of buffers, Message, Zero.
 * An Even number and an Operation of futex avoid what is not supported, which would end most runs early.
 */
static const struct { long number; const char *name, *kinds; } CALLS[] = {
    CALL(open, "PNN"), CALL(openat, "DPNN"), CALL(creat, "PN"), CALL(memfd_create, "PN"), CALL(close, "D"),
    CALL(dup, "D"), CALL(dup2, "DD"), CALL(dup3, "DDN"), CALL(pipe2, "WN"), CALL(eventfd2, "NN"),
    CALL(fcntl, "DNN"), CALL(fcntl, "DNW"), CALL(flock, "DN"), CALL(ioctl, "DNW"), CALL(lseek, "DNN"),
    CALL(ftruncate, "DN"), CALL(truncate, "PN"), CALL(fallocate, "DNNN"), CALL(fsync, "D"), CALL(fdatasync, "D"),
    CALL(read, "DWN"), CALL(write, "DWN"), CALL(readv, "DVN"), CALL(writev, "DVN"), CALL(pread64, "DWNN"),
    CALL(pwrite64, "DWNN"), CALL(preadv, "DVNN"), CALL(pwritev, "DVNN"), CALL(sendfile, "DDWN"),
    CALL(mmap, "ZNNNDN"), CALL(msync, "WNN"), CALL(mincore, "WNW"),
    CALL(shmget, "NNN"), CALL(shmat, "NZN"), CALL(shmdt, "W"), CALL(shmctl, "NNW"),
    CALL(mkdirat, "DPN"), CALL(mkdir, "PN"), CALL(rmdir, "P"), CALL(unlinkat, "DPN"), CALL(rename, "PP"),
    CALL(renameat2, "DPDPN"), CALL(linkat, "DPDPN"), CALL(symlink, "PP"), CALL(chmod, "PN"), CALL(fchmod, "DN"),
    CALL(fchown, "DNN"), CALL(fchownat, "DPNNN"), CALL(utimensat, "DPWN"), CALL(chdir, "P"), CALL(fchdir, "D"),
    CALL(getcwd, "WN"), CALL(umask, "N"), CALL(stat, "PW"), CALL(fstat, "DW"), CALL(newfstatat, "DPWN"),
    CALL(faccessat, "DPN"), CALL(readlinkat, "DPWN"), CALL(getdents64, "DWN"), CALL(statfs, "PW"), CALL(fstatfs, "DW"),
    CALL(inotify_add_watch, "DPN"), CALL(inotify_rm_watch, "DN"),
    CALL(socket, "NNN"), CALL(socketpair, "NNNW"), CALL(bind, "DAN"), CALL(listen, "DN"), CALL(accept4, "DWWN"),
    CALL(connect, "DAN"), CALL(shutdown, "DN"), CALL(getsockname, "DWW"), CALL(getpeername, "DWW"),
    CALL(setsockopt, "DNNWN"), CALL(getsockopt, "DNNWW"), CALL(sendto, "DWNEAN"), CALL(recvfrom, "DWNNWW"),
    CALL(sendmsg, "DME"), CALL(sendmmsg, "DMNE"), CALL(recvmsg, "DMN"),
    CALL(poll, "WNN"), CALL(ppoll, "WNWWN"), CALL(select, "NWWWW"), CALL(pselect6, "NWWWWZ"),
    CALL(epoll_create1, "N"), CALL(epoll_ctl, "DNDW"), CALL(epoll_wait, "DWNN"), CALL(epoll_pwait2, "DWNWWN"),
    CALL(futex, "WONWWN"), CALL(nanosleep, "WW"), CALL(clock_nanosleep, "NNWW"), CALL(clock_gettime, "NW"),
    CALL(clock_getres, "NW"), CALL(gettimeofday, "WW"), CALL(times, "W"), CALL(getrusage, "NW"),
    CALL(getitimer, "NW"), CALL(setitimer, "NWW"), CALL(timer_create, "NWW"), CALL(timer_settime, "NNWW"),
    CALL(timer_gettime, "NW"), CALL(timer_delete, "N"), CALL(timerfd_create, "NN"), CALL(timerfd_settime, "DNWW"),
    CALL(timerfd_gettime, "DW"), CALL(rt_sigaction, "NZWN"), CALL(rt_sigprocmask, "NWWN"), CALL(rt_sigpending, "WN"),
    CALL(rt_sigtimedwait, "WWWN"), CALL(signalfd4, "DWNN"), CALL(wait4, "NWNW"), CALL(waitid, "NNWN"),
    CALL(getpgid, "N"), CALL(setpgid, "NN"), CALL(getsid, "N"), CALL(uname, "W"), CALL(sysinfo, "W"),
    CALL(getrandom, "WNN"), CALL(sched_getaffinity, "NNW"), CALL(prlimit64, "NNWW"), CALL(prctl, "NW"),
};

static const long SMALL[] = {0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 8, 16, 16, 110, 0102, 0700, 04000, 4096, 0x541b, 0x5421};
static const long EDGES[] = {-1, -2, -100, 65535, 65536, INT32_MAX, INT32_MIN, 1L << 32, 1L << 40, INT64_MAX, INT64_MIN};
static const long FUTEX_OPERATIONS[] = {0, 1, 3, 4, 9, 10};
static const char *NAMES[] = {"/data/", "/data/", "a", "a", "b", "d", "d/", "/", ".", "../", "\xff", "\n", " ", "-",
                              "/dev/null", "/dev/zero", "/dev/shm/", "/proc/self/fd/", "/proc/self/maps", "4"};

static uint64_t state;
static char *arena;

static uint64_t below(uint64_t bound) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state >> 24) % bound;
}

static long number(void) {
  switch (below(8)) {
    case 0: return PICK(EDGES);
    /* Between these lie the sizes at which a mapped file is allowed, but slow. */
    case 1: return 1L << (below(2) ? below(21) : 31 + below(33));
    case 2: case 3: return below(40);
    default: return PICK(SMALL);
  }
}

static long descriptor(void) { return below(16) ? 3 + (long)below(20) : PICK(EDGES); }

static void *slot(void) { return memset(arena + SLOT * below(SLOTS), 0, SLOT); }

static char *path(void) {
  char *text = slot();
  for (int parts = below(4); parts >= 0; parts--) strcat(text, PICK(NAMES));
  return text;
}

static void *words(void) {
  long *word = slot();
  for (int i = 0; i < 16; i++) word[i] = below(4) ? number() : number() << 32 | (uint32_t)descriptor();
  return word;
}

static void *address(void) {
  if (below(2)) {
    struct sockaddr_un *local = slot();
    local->sun_family = AF_UNIX;
    strncpy(local->sun_path, path(), sizeof local->sun_path - 1);
    return local;
  }
  struct sockaddr_in *inet = slot();
  *inet = (struct sockaddr_in){AF_INET, htons(7000 + below(3)), {below(4) ? htonl(INADDR_LOOPBACK) : number()}};
  return inet;
}

static void *vector(void) {
  struct iovec *buffers = slot();
  for (int i = 0; i < 4; i++) buffers[i] = (struct iovec){words(), number()};
  return buffers;
}

static void *message(void) {
  struct cmsghdr *control = slot();
  *control = (struct cmsghdr){below(4) ? CMSG_LEN(4) : number(), SOL_SOCKET, SCM_RIGHTS};
  *(int *)CMSG_DATA(control) = descriptor();
  struct msghdr *header = slot();
  *header = (struct msghdr){below(2) ? address() : NULL, number(), vector(), number(), control, number()};
  return header;
}

static long argument(char kind) {
  if (kind == 'Z') return 0;
  if (kind == 'D') return descriptor();
  if (kind == 'N') return number();
  if (kind == 'E') return number() & ~1L;
  if (kind == 'O') return PICK(FUTEX_OPERATIONS) | below(4) << 7;
  if (below(12) == 0) return below(2) ? 0 : below(2) ? PICK(EDGES) : (long)(arena + ARENA - below(9));
  char *pointer = kind == 'P' ? path() : kind == 'A' ? address() : kind == 'V' ? vector() : kind == 'M' ? message() : words();
  if (below(8) == 0) pointer[below(24)] = below(128);
  return (long)pointer;
}

static void open_one_of_each(void) {
  int pair[2];
  struct sockaddr_in server = {AF_INET, htons(7000), {htonl(INADDR_LOOPBACK)}};
  chdir("/data");
  mkdir("d", 0700);
  write(open("a", O_RDWR | O_CREAT, 0700), arena, 5000);
  open("d", O_RDONLY);
  pipe(pair);
  socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  bind(listener, (void *)&server, sizeof server);
  listen(listener, 4);
  connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&server, sizeof server);
  accept(listener, NULL, NULL);
  socket(AF_INET, SOCK_STREAM, 0);
  socket(AF_INET, SOCK_DGRAM, 0);
  socket(AF_UNIX, SOCK_STREAM, 0);
  epoll_create1(0);
  eventfd(0, 0);
  timerfd_create(CLOCK_MONOTONIC, 0);
  inotify_init();
  memfd_create("m", 0);
}

/* Has the list of this process's mappings show a file with a random name. */
static void list_mappings(void) {
  int file = open(path(), O_RDWR | O_CREAT, 0700);
  void *mapped = mmap(NULL, 4096, PROT_READ, MAP_SHARED, file, 0);
  int list = open("/proc/self/maps", O_RDONLY);
  read(list, arena, ARENA);
  close(list);
  close(file);
  if (mapped != MAP_FAILED) munmap(mapped, 4096);
}

/* Runs a file that begins like a script or like a program, and goes on at random. */
static void run_a_damaged_file(void) {
  const char *heads[] = {"#!", "#! ", "#!/data/x ", "\177ELF\2\1\1"};
  int file = open("/data/x", O_WRONLY | O_CREAT | O_TRUNC, 0700);
  dprintf(file, "%s%s", PICK(heads), path());
  write(file, words(), below(128));
  close(file);
  char *command[] = {"x", path(), NULL};
  if (fork() == 0) {
    execve("/data/x", command, below(2) ? NULL : (char **)argument('W'));
    _exit(0);
  }
  wait(NULL);
}

static void interrupted(int signal) {}

/* A call may wait for ever, and the one before may have masked the signal or changed the timer. */
static void interrupt_soon(void) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
}

int main(int argc, char **argv) {
  struct utsname machine;
  if (argc != 3 || uname(&machine) != 0 || strcmp(machine.nodename, "random-calls") != 0) return 2;
  state = strtoull(argv[1], NULL, 10);
  arena = mmap(NULL, ARENA + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(arena + ARENA, 4096, PROT_NONE);
  dup2(1, REPORT_FD);
  open_one_of_each();
  for (int signal = 1; signal < NSIG; signal++) {
    if (signal != SIGSEGV && signal != SIGBUS) sigaction(signal, &(struct sigaction){.sa_handler = interrupted}, NULL);
  }
  long succeeded = 0, count = atol(argv[2]);
  for (long i = 0; i < count; i++) {
    interrupt_soon();
    if (below(100) == 0) list_mappings();
    if (below(200) == 0) run_a_damaged_file();
    int call = below(COUNT(CALLS));
    long a[6] = {0};
    for (int k = 0; CALLS[call].kinds[k]; k++) a[k] = argument(CALLS[call].kinds[k]);
    dprintf(REPORT_FD, "%ld %s %ld %ld %ld %ld %ld %ld\n", succeeded, CALLS[call].name, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (syscall(CALLS[call].number, a[0], a[1], a[2], a[3], a[4], a[5]) != -1) succeeded++;
  }
  return 0;
}
