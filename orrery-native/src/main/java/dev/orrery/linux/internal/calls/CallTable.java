package dev.orrery.linux.internal.calls;

import dev.orrery.linux.internal.process.Reply;
import dev.orrery.linux.internal.ptrace.Syscalls;
import dev.orrery.linux.internal.ptrace.UnsupportedException;
import dev.orrery.os.internal.Errno;
import dev.orrery.os.internal.ErrnoException;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The handler of each system call. A call that has none ends the run. */
public final class CallTable {
  /** Handles a call that may block. */
  @FunctionalInterface
  interface Handler {
    Reply handle(Call call) throws ErrnoException;
  }

  /** Handles a call that returns a value at once. */
  @FunctionalInterface
  interface Query {
    long answer(Call call) throws ErrnoException;
  }

  /** Handles a call that returns 0 at once. */
  @FunctionalInterface
  interface Command {
    void carryOut(Call call) throws ErrnoException;
  }

  private static final CallTable ALL = new CallTable();

  private final @Nullable Handler[] handlers = new Handler[Syscalls.COUNT];

  /** The calls by which a store to a mapped file could come to be seen. */
  private final BitSet seeingStores = new BitSet();

  private CallTable() {
    OpenSyscalls.register(this);
    PathSyscalls.register(this);
    StatusSyscalls.register(this);
    IoSyscalls.register(this);
    FileSyscalls.register(this);
    DescriptorSyscalls.register(this);
    SocketSyscalls.register(this);
    MessageSyscalls.register(this);
    MappingSyscalls.register(this);
    ProcessSyscalls.register(this);
    IntStream.range(0, handlers.length)
        .filter(number -> handlers[number] != null)
        .forEach(seeingStores::set);
    PollSyscalls.register(this);
    FutexSyscalls.register(this);
    ClockSyscalls.register(this);
    TimerSyscalls.register(this);
    SignalSyscalls.register(this);
    SharedMemorySyscalls.register(this);
    MachineSyscalls.register(this);
  }

  /** Handles a call. */
  public static Reply handle(Call call) {
    long number = call.registers().call();
    Handler handler = number >= 0 && number < Syscalls.COUNT ? ALL.handlers[(int) number] : null;
    if (handler == null) {
      throw new UnsupportedException("the system call " + Syscalls.name(number));
    } else if (ALL.seeingStores.get((int) number)) {
      call.host().mappedFiles.findStores();
    }
    return Reply.of(() -> handler.handle(call));
  }

  /** Registers a handler for calls whose names are separated by spaces, as do the methods below. */
  void handler(String names, Handler handler) {
    for (String name : names.split(" ", -1)) {
      if (handlers[Syscalls.number(name)] != null) {
        throw new IllegalStateException(name + " has two handlers");
      }
      handlers[Syscalls.number(name)] = handler;
    }
  }

  void query(String names, Query query) {
    handler(names, call -> Reply.of(query.answer(call)));
  }

  void command(String names, Command command) {
    handler(
        names,
        call -> {
          command.carryOut(call);
          return Reply.ZERO;
        });
  }

  /** For calls that succeed and have no effect that a program could notice. */
  void ignore(String names) {
    handler(names, _ -> Reply.ZERO);
  }

  /** For calls that fail on some real machines too, so that programs do without them. */
  void fail(Errno errno, String names) {
    handler(names, _ -> Reply.of(errno));
  }
}
