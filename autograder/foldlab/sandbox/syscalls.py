"""The system calls that student code may make. Any other fails with PermissionError."""

import errno
import fcntl
import os
import socket
import struct
import tempfile
import termios

import pyseccomp as seccomp

from foldlab.sandbox import linux

ALWAYS = (
    "read readv pread64 write writev pwrite64 lseek sendfile close close_range dup dup2 dup3 "
    "stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 "
    "readlink readlinkat getdents getdents64 getcwd chdir fchdir ftruncate "
    "brk mmap mremap munmap mprotect msync futex membarrier rseq set_robust_list set_tid_address "
    "rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait "
    "sigaltstack pause alarm getitimer setitimer restart_syscall exit exit_group "
    "clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage "
    "getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit getcpu getrandom "
    "uname sysinfo sched_yield sched_getaffinity sched_getparam sched_getscheduler "
    "sched_get_priority_min sched_get_priority_max "
    "pipe pipe2 eventfd2 poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait "
    "recvfrom getsockname"
)
CHANGING_FOLDERS = "unlink unlinkat rmdir rename renameat renameat2"
# These do nothing and report success. Landlock does not govern them, and libraries expect them.
IGNORED = "chmod fchmod fchmodat umask flock fsync fdatasync"
HARMLESS_ADVICE = (0, 1, 2, 3, 4, 8, 14, 15)  # madvise: access patterns, freeing, huge pages
CLONE_THREAD_AND_FILES = 0x10000 | 0x400
UNNAMED_FILE = os.O_TMPFILE & ~os.O_DIRECTORY
OWN_PID = 0x7E57_71D5  # stands for the child's pid until that is known


def compile_filter(*, writes: bool) -> bytes:
    """Build the filter once, in the warm parent. Without `writes`, no file can be changed."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # known to this libseccomp
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    def equal(argument: int, value: int, mask: int = 0xFFFF_FFFF) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for name in ALWAYS.split():
        allow(name)
    for name in IGNORED.split():
        rules.add_rule(seccomp.ERRNO(0), name)

    # Threads, but no processes. The C library falls back on clone, whose flags a filter can see.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("clone", equal(0, CLONE_THREAD_AND_FILES, CLONE_THREAD_AND_FILES))
    allow("kill", equal(0, OWN_PID))
    allow("tgkill", equal(0, OWN_PID))
    allow("prlimit64", equal(0, 0))
    for advice in HARMLESS_ADVICE:
        allow("madvise", equal(2, advice))
    # Not F_SETOWN, which would send signals to another process, and no locks or leases.
    duplicating = (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC)
    for command in (*duplicating, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        allow("fcntl", equal(1, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD):
        allow("ioctl", equal(1, command))
    # asyncio needs a connected pair. A datagram pair could send to other sockets.
    allow("socketpair", equal(0, socket.AF_UNIX), equal(1, socket.SOCK_STREAM, 0xF))
    allow("sendto", seccomp.Arg(4, seccomp.EQ, 0))

    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        changing = os.O_ACCMODE | os.O_TRUNC | UNNAMED_FILE | (0 if writes else os.O_CREAT)
        allow(name, equal(flags, os.O_RDONLY, changing))
        for access in (os.O_WRONLY, os.O_RDWR) if writes else ():
            allow(name, equal(flags, access, os.O_ACCMODE | UNNAMED_FILE))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        if writes:
            allow(name, equal(mode, 0o700, 0o700))  # or we could not measure or remove it
        else:
            rules.add_rule(seccomp.ERRNO(0), name)
    for name in CHANGING_FOLDERS.split() if writes else ():
        allow(name)

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def apply_filter(program: bytes) -> None:
    linux.load_filter(program.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid())))
