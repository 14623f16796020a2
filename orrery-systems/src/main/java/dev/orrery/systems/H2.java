package dev.orrery.systems;

import dev.orrery.Host;
import dev.orrery.NodeGroup;
import dev.orrery.NodeRef;
import dev.orrery.Program;
import dev.orrery.ThisHost;
import dev.orrery.World;
import java.util.ArrayList;
import java.util.List;

/**
 * The H2 database, as a server on a host of its own. A commit survives a restart. H2 does not sync
 * its commits, so a power loss can take the latest.
 *
 * <pre>{@code
 * H2 db = H2.in(world, "db", "create table orders(id int primary key)");
 * }</pre>
 */
public final class H2 implements JdbcDatabase {
  private static final int PORT = 9092;
  private static final String USER = "sa";
  private static final String FOLDER = "/data";
  private static final String DATABASE = "test";

  /** The settings of a database that is yet to be declared. */
  public static final class Builder {
    private final List<String> setUp = new ArrayList<>();
    private String version = "2.5.252";

    private Builder() {}

    /** Sets the release. */
    public Builder version(String release) {
      version = release;
      return this;
    }

    /** Adds statements that run once, before the first client can connect. */
    public Builder setUp(String... statements) {
      setUp.addAll(List.of(statements));
      return this;
    }

    /** Declares the database, on a host of this name. */
    public H2 in(World world, String name) {
      String jar = "com.h2database:h2:" + version;
      List<String> statements = List.copyOf(setUp);
      Program server =
          Program.of(() -> serve(statements))
              .dependencies(jar)
              .folder(FOLDER)
              .with(
                  Program.Option.JOURNALING_FILE_SYSTEM,
                  Program.Option.ORDERED_WRITES,
                  Program.Option.NO_ASSERTIONS);
      NodeRef<Host> host = world.host(name, server);
      world.awaitReady(name + " is ready", () -> host.state().has("ready", true));
      return new H2(host, jar);
    }
  }

  private final NodeRef<Host> host;
  private final String jar;

  private H2(NodeRef<Host> host, String jar) {
    this.host = host;
    this.jar = jar;
  }

  /** Declares a database, on which some statements run before the first client can connect. */
  public static H2 in(World world, String name, String... setUp) {
    return builder().setUp(setUp).in(world, name);
  }

  /** Begins to describe a database with other settings. */
  public static Builder builder() {
    return new Builder();
  }

  private static void serve(List<String> setUp) throws Exception {
    // By default H2 holds commits in memory for half a second, and a restart would lose them.
    String url = "jdbc:h2:" + FOLDER + "/" + DATABASE + ";DB_CLOSE_DELAY=-1;WRITE_DELAY=0";
    JdbcLogin local = new JdbcLogin(url, USER, "");
    local.execute(ThisHost.get().starts() == 1 ? setUp : List.of());
    local.execute(List.of("checkpoint sync"));
    String[] arguments = {"-tcp", "-tcpAllowOthers", "-tcpPort", "" + PORT, "-baseDir", FOLDER};
    HostReflection.main("org.h2.tools.Server", arguments);
    ThisHost.get().publish("ready", true);
  }

  @Override
  public NodeGroup<Host> hosts() {
    return host;
  }

  @Override
  public int port() {
    return PORT;
  }

  @Override
  public String jdbcUrl() {
    return "jdbc:h2:tcp://" + address() + "/" + DATABASE;
  }

  @Override
  public String username() {
    return USER;
  }

  @Override
  public String password() {
    return "";
  }

  @Override
  public String driver() {
    return jar;
  }
}
