"""Tries what Linux does, and prints a line for each probe. It must print the same on a real kernel and as a host."""
import asyncio
import ctypes
import errno
import fcntl
import mmap
import multiprocessing
import os
import select
import shutil
import signal
import socket
import sqlite3
import stat
import struct
import subprocess
import sys
import threading
import time

PROBES = []
probe = PROBES.append
libc = ctypes.CDLL(None, use_errno=True)


def error(call, *arguments):
    try:
        return call(*arguments)
    except OSError as e:
        return errno.errorcode.get(e.errno, type(e).__name__)


def in_child(body):
    pid = os.fork()
    if pid == 0:
        os._exit(body() or 0)
    return pid


def status(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def connected():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return socket.create_connection(listener.getsockname()), listener.accept()[0]


def made(name, content=b""):
    fd = os.open(name, os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o755)
    os.write(fd, content)
    return fd


@probe
def copies_share_a_position():
    fd = made("a", b"abcdef")
    copy = os.dup(fd)
    os.lseek(fd, 2, os.SEEK_SET)
    status(in_child(lambda: len(os.read(fd, 1))))
    os.close(fd)
    return os.read(copy, 9), error(os.read, fd, 1), os.get_inheritable(copy)


@probe
def vectors_and_positions():
    fd = made("b")
    os.writev(fd, [b"ab", b"", b"cde"])
    os.pwrite(fd, b"X", 7)
    fcntl.fcntl(fd, fcntl.F_SETFL, os.O_APPEND)
    os.write(fd, b"Z")
    os.posix_fallocate(fd, 0, 12)
    parts = [bytearray(3), bytearray(20)]
    os.lseek(fd, 0, os.SEEK_SET)
    return os.readv(fd, parts), parts, error(os.lseek, os.pipe()[0], 0, 0)


@probe
def directories():
    os.makedirs("d/e")
    for n in range(1500):
        os.close(made(f"d/e/a-name-that-takes-up-room-{n}"))
    os.symlink("/usr", "d/out")
    folder = os.open("d", os.O_RDONLY)
    os.rename("e", "f", src_dir_fd=folder, dst_dir_fd=folder)
    listed = sorted((e.name, e.is_dir(), e.is_symlink()) for e in os.scandir(folder))
    result = listed, len(os.listdir("d/f")), os.path.isfile("d/out/bin/env"), error(os.rmdir, "d")
    shutil.rmtree("d")
    return result, os.path.exists("d")


@probe
def permissions_and_times():
    os.umask(0o077)
    os.close(made("c"))
    os.umask(0o022)
    os.utime("c", ns=(5, 7_000_000_008))
    found = os.stat("c")
    return stat.filemode(found.st_mode), found.st_mtime_ns, found.st_uid == os.geteuid()


@probe
def mapped_files():
    fd = made("m", b"." * 8192)
    shared = mmap.mmap(fd, 8192)
    private = mmap.mmap(fd, 8192, mmap.MAP_PRIVATE)
    shared[:2] = b"ab"
    private[4096:4098] = b"no"
    os.pwrite(fd, b"cd", 2)
    status(in_child(lambda: shared.__setitem__(4, ord("e"))))
    os.pwrite(fd, b"far", 200_000)
    grown = mmap.mmap(fd, 200_003, prot=mmap.PROT_READ)
    shared.flush()
    return os.pread(fd, 6, 0), shared[:6], os.pread(fd, 2, 4096), grown[-3:]


@probe
def locks():
    fd = made("l", b"0123456789")
    fcntl.lockf(fd, fcntl.LOCK_EX, 5)
    fcntl.flock(fd, fcntl.LOCK_SH)

    def refused(start):
        return status(in_child(lambda: error(fcntl.lockf, fd, fcntl.LOCK_SH | fcntl.LOCK_NB, 2, start) is not None))

    other = os.open("l", os.O_RDONLY)
    before = refused(4), refused(5), error(fcntl.flock, other, fcntl.LOCK_EX | fcntl.LOCK_NB)
    os.close(other)
    return before, refused(4)


@probe
def sqlite_in_two_processes():
    def add():
        with sqlite3.connect("db", timeout=60) as db:
            db.execute("insert into t values (1)")

    first = sqlite3.connect("db")
    first.executescript("pragma journal_mode=wal; create table t(n)")
    first.close()
    return [status(pid) for pid in [in_child(add), in_child(add)]], list(sqlite3.connect("db").execute("select sum(n) from t"))


@probe
def pipes():
    source, sink = os.pipe()
    pid = in_child(lambda: os.write(sink, bytes(300_000)) != 300_000)
    os.close(sink)
    poll = select.poll()
    poll.register(source)
    return len(open(source, "rb", closefd=False).read()), status(pid), poll.poll()[0][1]


@probe
def a_broken_pipe():
    source, sink = os.pipe()
    os.close(source)

    def write():
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.write(sink, b"x")

    return error(os.write, sink, b"x"), status(in_child(write))


@probe
def edge_triggering():
    near, far = socket.socketpair()
    epoll = select.epoll()
    epoll.register(near, select.EPOLLIN | select.EPOLLET | select.EPOLLRDHUP)
    seen = []
    for step in [lambda: far.send(b"ab"), lambda: 0, lambda: near.recv(1), lambda: far.send(b"c"), far.close]:
        step()
        seen.append([events for _, events in epoll.poll(0)])
    return seen, error(epoll.register, near), error(epoll.register, made("e"))


@probe
def counters():
    plain, semaphore = os.eventfd(1, os.EFD_NONBLOCK), os.eventfd(2, os.EFD_SEMAPHORE)
    os.eventfd_write(plain, 4)
    return os.eventfd_read(plain), error(os.eventfd_read, plain), os.eventfd_read(semaphore)


@probe
def tcp():
    near, far = connected()
    far.sendmsg([b"he", b"llo"])
    peeked = near.recv(2, socket.MSG_PEEK)
    whole = near.recv(5, socket.MSG_WAITALL)
    empty = error(near.recv, 1, socket.MSG_DONTWAIT)
    near.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 0, 20_000))
    timed_out = error(near.recv, 1)
    near.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, bytes(16))
    same = near.getsockname() == far.getpeername()
    far.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    far.close()
    return peeked, whole, empty, timed_out, same, error(near.recv, 1), error(near.send, b"x")


@probe
def a_slow_reader_holds_a_writer_up():
    near, far = connected()
    writer = threading.Thread(target=lambda: (far.sendall(bytes(20_000_000)), far.close()))
    writer.start()
    writer.join(0.05)
    return writer.is_alive(), len(near.makefile("rb").read())


@probe
def a_refusal_comes_later():
    with socket.socket() as deaf, socket.socket() as client:
        deaf.bind(("127.0.0.1", 0))
        client.setblocking(False)
        first = errno.errorcode[client.connect_ex(deaf.getsockname())]
        select.select([], [client], [])
        return first, errno.errorcode[client.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)]


@probe
def datagrams():
    near, far = socket.socket(type=socket.SOCK_DGRAM), socket.socket(type=socket.SOCK_DGRAM)
    near.bind(("127.0.0.1", 0))
    far.sendto(b"long", near.getsockname())
    cut, _, flags, sender = near.recvmsg(2)
    one, other = socket.socketpair(type=socket.SOCK_SEQPACKET)
    one.send(b"a")
    one.send(b"b")
    return cut, flags, sender[1] == far.getsockname()[1], other.recv(9)


@probe
def local_sockets():
    with socket.socket(socket.AF_UNIX) as listener, socket.socket(socket.AF_UNIX) as client:
        listener.bind("s")
        listener.listen()
        client.connect("s")
        client.send(b"x")
        return listener.accept()[0].recv(1), stat.S_ISSOCK(os.stat("s").st_mode)


@probe
def descriptors_are_passed_and_listed():
    near, far = socket.socketpair()
    source, sink = os.pipe()
    socket.send_fds(far, [b"first"], [sink])
    socket.send_fds(far, [b"second"], [sink, sink])
    os.close(sink)
    listed = {str(source), str(sink + 50)} & set(os.listdir("/proc/self/fd")) == {str(source)}
    text, (passed,), _, _ = socket.recv_fds(near, 99, 9)
    os.write(passed, b"through")
    os.close(passed)
    return listed, text, near.recv(99), open(source, "rb").read()


@probe
def an_event_loop():
    async def talk():
        server = await asyncio.start_server(lambda _, out: out.write(b"hi"), "127.0.0.1")
        reader, _ = await asyncio.open_connection(*server.sockets[0].getsockname())
        child = await asyncio.create_subprocess_exec("false")
        return await reader.read(2), await child.wait()

    return asyncio.run(talk())


@probe
def blocked_signals_wait():
    got = []
    signal.signal(signal.SIGUSR1, lambda number, _: got.append(number))
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1, signal.SIGUSR2])
    for number in signal.SIGUSR1, signal.SIGUSR1, signal.SIGUSR2:
        os.kill(os.getpid(), number)
    before = len(got), sorted(signal.sigpending()), signal.sigwaitinfo([signal.SIGUSR2]).si_pid == os.getpid()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])
    return before, got


@probe
def a_signal_ends_a_wait():
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    suspended = libc.sigsuspend(bytes(128)), errno.errorcode[ctypes.get_errno()]
    still_blocked = signal.SIGALRM in signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    read = libc.read(os.pipe()[0], bytes(1), 1), errno.errorcode[ctypes.get_errno()]
    signal.siginterrupt(signal.SIGALRM, False)
    source, sink = os.pipe()
    threading.Timer(0.05, os.write, [sink, b"x"]).start()
    restarted = libc.read(source, ctypes.create_string_buffer(1), 1)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return suspended, still_blocked, read, restarted


@probe
def timers_and_signals_as_descriptors():
    timer = libc.timerfd_create(time.CLOCK_MONOTONIC, 0)
    libc.timerfd_settime(timer, 0, struct.pack("4l", 0, 0, 0, 10_000_000), None)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG])
    signals = libc.signalfd(-1, struct.pack("Q120x", 1 << signal.SIGURG - 1), 0)
    signal.pthread_kill(threading.get_ident(), signal.SIGURG)
    return os.read(timer, 8), os.read(signals, 128)[:4], subprocess.call(["timeout", "0.05", "sleep", "60"])


@probe
def expiries_that_nobody_takes_are_only_counted():
    timer = libc.timerfd_create(time.CLOCK_MONOTONIC, 0)
    libc.timerfd_settime(timer, 0, struct.pack("4l", 0, 1, 0, 1), None)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGRTMIN])
    sender = ctypes.c_void_p()
    libc.timer_create(time.CLOCK_MONOTONIC, struct.pack("Qii48x", 0, signal.SIGRTMIN, 0), ctypes.byref(sender))
    libc.timer_settime(sender, 0, struct.pack("4l", 0, 1000, 0, 1000), None)
    time.sleep(0.2)
    expiries = struct.unpack("Q", os.read(timer, 8))[0]
    os.close(timer)
    code = signal.sigtimedwait([signal.SIGRTMIN], 0).si_code
    libc.timer_delete(sender)
    queued = sum(signal.sigtimedwait([signal.SIGRTMIN], 0) is not None for _ in range(5))
    return expiries >= 200_000_000, code, queued <= 1


@probe
def epoll_instances_form_no_circle():
    a, b, c = select.epoll(), select.epoll(), select.epoll()
    a.register(b)
    b.register(c)
    return error(a.register, a), error(b.register, a), error(c.register, a), a.register(c), a.poll(0)


@probe
def children_end():
    parent = os.getpid()
    sleeper = in_child(lambda: time.sleep(60))
    running = os.waitpid(sleeper, os.WNOHANG)
    os.kill(sleeper, signal.SIGTERM)
    exits = in_child(lambda: 3 + (os.getppid() == parent))
    return running, status(sleeper), os.waitid(os.P_PID, exits, os.WEXITED).si_status, error(os.waitpid, exits, 0)


@probe
def programs_on_the_disk_run():
    os.close(made("script", b"#!/bin/sh -e\necho $0 $1 >/dev/stdout\n"))
    shutil.copy(shutil.which("echo"), "echo")
    os.close(made("text", b"nonsense"))
    return subprocess.check_output(["./script", "a"]).split()[1], subprocess.check_output(["./echo", "b"]), error(subprocess.call, ["./text"])


@probe
def a_thread_runs_another_program():
    def body():
        threading.Thread(target=os.execv, args=["/bin/sh", ["sh", "-c", "exit 7"]]).start()
        time.sleep(60)

    return status(in_child(body))


@probe
def processes_share_semaphores():
    context = multiprocessing.get_context("fork")
    total = context.Value("i")

    def add():
        for _ in range(20):
            with total.get_lock():
                before = total.value
                time.sleep(0.001)
                total.value = before + 1

    return [status(pid) for pid in [in_child(add), in_child(add)]], total.value


@probe
def a_loop_on_the_clock_lets_others_run():
    done = threading.Event()
    threading.Timer(0.01, done.set).start()
    while not done.is_set():
        time.monotonic()
    return True


os.chdir(sys.argv[1])
for one in PROBES:
    print(one.__name__, one(), flush=True)
