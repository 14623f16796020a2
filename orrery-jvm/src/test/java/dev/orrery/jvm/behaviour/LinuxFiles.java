package dev.orrery.jvm.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Links, devices, watches, times, owners and the edges of mappings. */
public final class LinuxFiles extends Suite {
  private static final FileTime LONG_AGO = FileTime.fromMillis(5000);

  private Path file(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }

  public void hardLinks() throws Exception {
    Path first = file("first", "one");
    Path second = Files.createLink(folder.resolve("second"), first);
    Files.writeString(second, "two", APPEND);
    assertThat(Files.isSameFile(first, second)).isTrue();
    assertThat(Files.getAttribute(first, "unix:nlink")).isEqualTo(2);
    Files.delete(first);
    assertThat(Files.readString(second)).isEqualTo("onetwo");
    assertThat(Files.getAttribute(second, "unix:nlink")).isEqualTo(1);
    assertThatThrownBy(() -> Files.createLink(first, folder)).hasMessageContaining("not permitted");
  }

  public void symbolicLinks() throws Exception {
    Path release = Files.createDirectories(folder.resolve("releases/1"));
    Path current = Files.createSymbolicLink(folder.resolve("current"), Path.of("releases/1"));
    Files.writeString(current.resolve("version"), "1");
    assertThat(Files.readString(current.resolve("../1/version"))).isEqualTo("1");
    assertThat(Files.readSymbolicLink(current).toString()).isEqualTo("releases/1");
    assertThat(current.toRealPath().toString()).isEqualTo(release.toRealPath().toString());
    assertThat(new File(current.toFile(), "missing").getCanonicalPath())
        .isEqualTo(release.toRealPath() + "/missing");
    assertThat(List.of(Files.isDirectory(current), Files.isDirectory(current, NOFOLLOW_LINKS)))
        .containsExactly(true, false);
    assertThat(current.toFile().delete() && Files.exists(release)).isTrue();

    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
    assertThatThrownBy(() -> Files.readString(loop)).hasMessageContaining("Too many levels");
    Path dangling = Files.createSymbolicLink(folder.resolve("dangling"), Path.of("target"));
    assertThat(dangling.toFile().createNewFile()).isFalse();
    assertThatThrownBy(() -> Files.newByteChannel(dangling, NOFOLLOW_LINKS))
        .isInstanceOf(IOException.class);
    Files.writeString(dangling, "made");
    assertThat(Files.readString(folder.resolve("target"))).isEqualTo("made");
  }

  public void pathsAreWalkedAndNotTidied() throws Exception {
    Path file = file("file", "");
    assertThat(Files.exists(folder.resolve("missing/../file"))).isFalse();
    assertThat(Files.exists(file.resolve("."))).isFalse();
    assertThatThrownBy(() -> file("n".repeat(256), "")).hasMessageContaining("name too long");
  }

  public void devices() throws Exception {
    Files.writeString(Path.of("/dev/null"), "gone");
    assertThat(Files.readAllBytes(Path.of("/dev/null"))).isEmpty();
    assertThat(Files.isRegularFile(Path.of("/dev/null"))).isFalse();
    try (InputStream zero = new FileInputStream("/dev/zero");
        InputStream random = new FileInputStream("/dev/urandom");
        FileChannel channel = FileChannel.open(Path.of("/dev/urandom"))) {
      assertThat(zero.readNBytes(3)).containsExactly(0, 0, 0);
      assertThat(random.readNBytes(16)).hasSize(16).isNotEqualTo(random.readNBytes(16));
      assertThat(channel.read(ByteBuffer.allocate(32))).isEqualTo(32);
    }
  }

  public void watches() throws Exception {
    Path watched = Files.createDirectory(folder.resolve("watched"));
    try (WatchService service = folder.getFileSystem().newWatchService()) {
      WatchKey key = watched.register(service, ENTRY_CREATE, ENTRY_MODIFY, ENTRY_DELETE);
      Path path = Files.createFile(watched.resolve("a"));
      assertThat(take(service, 1)).containsExactly("ENTRY_CREATE a");
      Files.writeString(path, "text", APPEND);
      assertThat(take(service, 1)).containsExactly("ENTRY_MODIFY a");
      Path moved = Files.move(path, watched.resolve("b"));
      assertThat(take(service, 2)).containsExactly("ENTRY_DELETE a", "ENTRY_CREATE b");
      Files.delete(moved);
      assertThat(take(service, 1)).containsExactly("ENTRY_DELETE b");
      Files.delete(watched);
      assertThat(service.take()).isSameAs(key);
      assertThat(key.isValid()).isFalse();
      Path.of(System.getProperty("java.home")).register(service, ENTRY_CREATE).cancel();
    }
  }

  private static List<String> take(WatchService service, int count) throws InterruptedException {
    List<String> events = new ArrayList<>();
    while (events.size() < count) {
      WatchKey key = service.take();
      key.pollEvents().forEach(event -> events.add(event.kind() + " " + event.context()));
      key.reset();
    }
    return events;
  }

  public void timesMoveWithEachKindOfChange() throws Exception {
    Path empty = file("empty", "");
    Path mapped = file("mapped", "text");
    FileTime born = Files.readAttributes(mapped, BasicFileAttributes.class).creationTime();
    for (Path path : List.of(folder, empty, mapped)) {
      Files.getFileAttributeView(path, BasicFileAttributeView.class)
          .setTimes(LONG_AGO, FileTime.fromMillis(9000), null);
    }
    assertThat(Files.getAttribute(empty, "lastAccessTime")).isEqualTo(FileTime.fromMillis(9000));
    file("new", "");
    new FileOutputStream(empty.toFile()).close();
    try (FileChannel channel = FileChannel.open(mapped, READ, WRITE)) {
      MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, 4);
      buffer.put(0, (byte) 1);
      buffer.force();
    }
    for (Path path : List.of(folder, empty, mapped)) {
      assertThat(Files.getLastModifiedTime(path)).isGreaterThan(LONG_AGO);
    }
    assertThat(Files.getAttribute(mapped, "creationTime")).isEqualTo(born);
  }

  public void ownersAndPermissions() throws Exception {
    Path path = file("file", "");
    UserPrincipalLookupService users = folder.getFileSystem().getUserPrincipalLookupService();
    Files.setOwner(path, users.lookupPrincipalByName(System.getProperty("user.name")));
    assertThat(Files.getOwner(path).getName()).isEqualTo(System.getProperty("user.name"));
    assertThatThrownBy(() -> users.lookupPrincipalByName("no-such-user"))
        .isInstanceOf(UserPrincipalNotFoundException.class);
    assertThat(Files.isExecutable(path)).isFalse();
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    assertThat(Files.isExecutable(path)).isTrue();
  }

  @SuppressWarnings("StreamResourceLeak") // it does not see through the cast
  public void secureDirectoryStreamsFollowTheirDirectory() throws Exception {
    Path inner = Files.createDirectories(folder.resolve("outer/inner"));
    Files.createFile(inner.resolve("a"));
    try (var outer = (SecureDirectoryStream<Path>) Files.newDirectoryStream(inner.getParent());
        SecureDirectoryStream<Path> below = outer.newDirectoryStream(Path.of("inner"))) {
      Path moved = Files.move(inner.getParent(), folder.resolve("moved"));
      below.move(Path.of("a"), outer, Path.of("b"));
      outer.deleteDirectory(Path.of("inner"));
      outer.newByteChannel(Path.of("c"), Set.of(CREATE, WRITE)).close();
      assertThat(
              outer
                  .getFileAttributeView(Path.of("c"), BasicFileAttributeView.class)
                  .readAttributes()
                  .isRegularFile())
          .isTrue();
      outer.deleteFile(Path.of("b"));
      assertThat(moved.toFile().list()).containsExactly("c");
    }
    try (Stream<Path> jdk = Files.list(Path.of(System.getProperty("java.home")))) {
      assertThat(jdk.map(path -> path.getFileName().toString())).contains("release");
    }
  }

  public void theFileStore() throws Exception {
    FileStore store = Files.getFileStore(folder);
    assertThat(store.getUsableSpace()).isPositive().isLessThanOrEqualTo(store.getTotalSpace());
    assertThat(store.getTotalSpace()).isEqualTo(folder.toFile().getTotalSpace());
    assertThat(store.supportsFileAttributeView("posix")).isTrue();
    assertThat(folder.getFileSystem().getFileStores()).contains(store);
    assertThatThrownBy(() -> Files.getFileStore(folder.resolve("missing")))
        .isInstanceOf(NoSuchFileException.class);
  }

  public void directTransfers() throws Exception {
    int block = (int) Files.getFileStore(folder).getBlockSize();
    Path path = folder.resolve("direct");
    // The compiler warns of any mention of this class, and cannot be told not to.
    OpenOption direct =
        (OpenOption)
            Class.forName("com.sun.nio.file.ExtendedOpenOption").getField("DIRECT").get(null);
    try (FileChannel channel = FileChannel.open(path, CREATE, READ, WRITE, direct)) {
      assertThat(channel.write(ByteBuffer.allocate(block).put(1, (byte) 7))).isEqualTo(block);
      ByteBuffer read = ByteBuffer.allocate(block);
      assertThat(channel.read(read, 0)).isEqualTo(block);
      assertThat(read.get(1)).isEqualTo((byte) 7);
      assertThatThrownBy(() -> channel.write(ByteBuffer.allocate(1)))
          .isInstanceOf(IOException.class);
    }
  }

  public void aPositionalWriteAppendsToo() throws Exception {
    Path path = file("log", "abc");
    try (FileChannel channel = FileChannel.open(path, APPEND)) {
      channel.write(UTF_8.encode("d"), 0);
    }
    assertThat(Files.readString(path)).isEqualTo("abcd");
  }

  public void hugeSparseFiles() throws Exception {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve("sparse").toFile(), "rw")) {
      file.seek(16L << 30);
      file.write(1);
      file.seek((16L << 30) - 1);
      assertThat(file.readShort()).isEqualTo((short) 1);
      file.setLength(0);
    }
  }

  public void mappingsSeeEachOtherAndATruncation() throws Exception {
    Path path = file("mapped", "a".repeat(8192));
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      MappedByteBuffer shared = file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8192);
      MappedByteBuffer copy = file.getChannel().map(FileChannel.MapMode.PRIVATE, 0, 8192);
      copy.put(4096, (byte) 'p');
      shared.put(0, (byte) 's').put(4097, (byte) 's');
      assertThat(new byte[] {copy.get(0), copy.get(4097)}).asString(UTF_8).isEqualTo("sa");
      file.setLength(0);
      file.setLength(8192);
      assertThat(new byte[] {shared.get(1), copy.get(4096)}).containsOnly(0);
      shared.put(1, (byte) 'a');
      shared.force();
      assertThat(Files.readAllBytes(path)).startsWith(0, 'a', 0);
    }
  }

  public void theProcessItself() {
    ProcessHandle self = ProcessHandle.current();
    assertThat(self.isAlive()).isTrue();
    assertThat(ProcessHandle.of(self.pid())).contains(self);
    assertThat(ProcessHandle.of(Integer.MAX_VALUE)).isEmpty();
    assertThat(self.toString()).isEqualTo(Long.toString(self.pid()));
    assertThat(self.info().startInstant()).isPresent();
  }
}
