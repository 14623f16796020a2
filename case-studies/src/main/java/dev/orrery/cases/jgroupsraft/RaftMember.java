package dev.orrery.cases.jgroupsraft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ThisHost;
import dev.orrery.cases.support.Progress;
import dev.orrery.cases.support.Stacks;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jgroups.JChannel;
import org.jgroups.protocols.raft.ELECTION;
import org.jgroups.protocols.raft.FileBasedLog;
import org.jgroups.protocols.raft.NO_DUPES;
import org.jgroups.protocols.raft.RAFT;
import org.jgroups.protocols.raft.Role;
import org.jgroups.raft.StateMachine;
import org.jgroups.stack.Protocol;

/** A member with a log on its disk, which writes to it for as long as it leads. */
final class RaftMember {
  private final ThisHost host = ThisHost.get();
  private final RAFT raft = new RAFT();

  static void main(String[] arguments) throws Exception {
    RaftMember member = new RaftMember();
    while (!member.join(arguments[1].equals("kept"))) {
      Thread.sleep(1_000);
      member = new RaftMember();
    }
    member.work(Integer.parseInt(arguments[0]));
  }

  private boolean join(boolean keepsTerm) throws Exception {
    raft.members(host.group()).raftId(host.name()).stateMachine(new Counter());
    raft.logClass((keepsTerm ? RisingTermLog.class : FileBasedLog.class).getName())
        .logUseFsync(true)
        .addRoleListener(this::roleChanged);
    // A leader sends a lagging member what it lacks only after it has been idle for this long.
    raft.resendInterval(300);
    List<Protocol> stack = new ArrayList<>(Stacks.tcp());
    stack.add(stack.size() - 1, new NO_DUPES());
    stack.addAll(List.of(new ELECTION(), raft));
    JChannel channel = new JChannel(stack).name(host.name());
    try {
      channel.connect("cluster");
    } catch (SecurityException _) {
      // NO_DUPES turns a member away for as long as its former self is in the view.
      channel.close();
      return false;
    }
    Runtime.getRuntime().addShutdownHook(new Thread(channel::close));
    return true;
  }

  private void work(int paceMillis) throws Exception {

    Random random = new Random();
    for (int count = 1; ; count++) {
      Thread.sleep(random.nextInt(2 * paceMillis));
      if (raft.isLeader()) {
        write(host.name() + "." + host.starts() + "." + count);
      }
    }
  }

  private void write(String value) throws Exception {
    byte[] bytes = value.getBytes(UTF_8);
    try {
      raft.set(bytes, 0, bytes.length, 2, TimeUnit.SECONDS);
      host.emit(new Completeness.Committed(raft.currentTerm(), value));
      Progress.made();
    } catch (ExecutionException | TimeoutException | IllegalStateException _) {
      // It is no longer the leader, or cannot reach a majority. Nothing is promised of this write.
    }
  }

  private void roleChanged(Role role) {
    host.publish("leads", role == Role.Leader);
    if (role == Role.Leader) {
      List<String> log = new ArrayList<>();
      raft.logEntries(
          (entry, _) ->
              log.add(new String(entry.command(), entry.offset(), entry.length(), UTF_8)));
      host.emit(new Completeness.Elected(raft.currentTerm(), log));
    }
  }

  /** Counts the entries that have been applied. */
  private static final class Counter implements StateMachine {
    private long applied;

    @Override
    public byte[] apply(byte[] data, int offset, int length, boolean serializeResponse) {
      ThisHost.get().publish("applied", ++applied);
      return new byte[0];
    }

    @Override
    public void readContentFrom(DataInput in) throws IOException {
      applied = in.readLong();
    }

    @Override
    public void writeContentTo(DataOutput out) throws IOException {
      out.writeLong(applied);
    }
  }
}
