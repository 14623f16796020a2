package dev.orrery.cases;

import static java.nio.channels.FileChannel.MapMode.READ_WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.time.Duration.ofSeconds;

import dev.orrery.Fault;
import dev.orrery.Link;
import dev.orrery.Program;
import dev.orrery.ThisHost;
import dev.orrery.World;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * Hosts that use UDP, blocking TCP, pipes and files at random, under faults of the network and the
 * disk. Each result and each error's message is emitted, and so is part of the run's hash.
 */
final class SystemCallMix {
  private static final int PORT = 7000;
  private static final String GROUP = "239.1.2.3";

  record Outcome(String text) {}

  private interface Action {
    Object perform() throws IOException;
  }

  private final Random random = new Random();

  private SystemCallMix() {}

  static void define(World world) {
    world.hosts("peer", 3, Program.of(() -> new SystemCallMix().run()));
    world.network(Link.unordered().loss(0.05).duplication(0.05));
    world.allow(
        Fault.partition(),
        Fault.disconnect(),
        Fault.restart(),
        Fault.powerLoss(),
        Fault.diskFull(),
        Fault.diskError(),
        Fault.syncFailure());
    world.phases(ofSeconds(5), ofSeconds(1));
  }

  private void run() throws IOException, InterruptedException {
    try (MulticastSocket udp = new MulticastSocket(PORT);
        ServerSocket server = new ServerSocket(PORT)) {
      udp.joinGroup(new InetSocketAddress(GROUP, 0), null);
      Thread.ofPlatform().start(() -> repeat(() -> receive(udp)));
      Thread.ofPlatform().start(() -> repeat(() -> serve(server)));
      List<Action> actions =
          List.of(
              () -> send(udp, peer()),
              () -> send(udp, GROUP),
              this::request,
              this::pipe,
              this::append,
              this::overwrite,
              this::storeThroughMapping,
              () -> Files.move(path(), path(), ATOMIC_MOVE),
              () -> Files.createDirectory(path()),
              () -> Files.deleteIfExists(path()),
              () -> Arrays.hashCode(Files.readAllBytes(path())),
              () -> Files.readAttributes(path(), "size,lastModifiedTime,fileKey"),
              () -> Arrays.toString(new File("/tmp").list()));
      while (true) {
        attempt(actions.get(random.nextInt(actions.size())));
        Thread.sleep(random.nextInt(40));
      }
    }
  }

  private static void repeat(Action action) {
    while (true) {
      attempt(action);
    }
  }

  private static void attempt(Action action) {
    String text;
    try {
      text = action.perform().toString();
    } catch (IOException e) {
      text = "failed: " + e.getMessage();
    }
    ThisHost.get().emit(new Outcome(text));
  }

  private String peer() {
    return "peer-" + (1 + random.nextInt(3));
  }

  private Path path() {
    return Path.of("/tmp", List.of("a", "b", "c", "a/d").get(random.nextInt(4)));
  }

  private byte[] bytes(int most) {
    byte[] bytes = new byte[1 + random.nextInt(most)];
    random.nextBytes(bytes);
    return bytes;
  }

  private String send(MulticastSocket udp, String to) throws IOException {
    byte[] name = ThisHost.get().name().getBytes(UTF_8);
    udp.send(new DatagramPacket(name, name.length, InetAddress.getByName(to), PORT));
    return to;
  }

  private static String receive(MulticastSocket udp) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[16], 16);
    udp.receive(packet);
    return packet.getSocketAddress() + new String(packet.getData(), 0, packet.getLength(), UTF_8);
  }

  private int request() throws IOException {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(peer(), PORT + random.nextInt(8) / 7), 300);
      socket.setSoTimeout(300);
      socket.getOutputStream().write(bytes(random.nextInt(8) == 0 ? 200_000 : 100));
      socket.shutdownOutput();
      return socket.getInputStream().read();
    }
  }

  private static int serve(ServerSocket server) throws IOException {
    try (Socket socket = server.accept()) {
      socket.setSoTimeout(300);
      int hash = Arrays.hashCode(socket.getInputStream().readAllBytes());
      socket.getOutputStream().write(hash);
      return hash;
    }
  }

  private int pipe() throws IOException {
    Pipe pipe = Pipe.open();
    try (Pipe.SinkChannel sink = pipe.sink();
        Pipe.SourceChannel source = pipe.source()) {
      sink.write(ByteBuffer.wrap(bytes(100)));
      return source.read(ByteBuffer.allocate(50));
    }
  }

  private long append() throws IOException {
    try (FileChannel file = FileChannel.open(path(), CREATE, APPEND)) {
      file.write(ByteBuffer.wrap(bytes(2000)));
      file.force(true);
      return file.size();
    }
  }

  private long overwrite() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path().toFile(), "rw")) {
      file.seek(random.nextInt(1000));
      file.write(bytes(1000));
      file.setLength(random.nextInt(2000));
      return file.getFilePointer();
    }
  }

  private byte storeThroughMapping() throws IOException {
    try (FileChannel file = FileChannel.open(path(), CREATE, READ, WRITE)) {
      MappedByteBuffer memory = file.map(READ_WRITE, 0, 1024);
      return memory.put(bytes(1000)).get(1023);
    }
  }
}
