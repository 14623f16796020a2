package dev.orrery.cases;

import dev.orrery.cases.curator.Latches;
import dev.orrery.cases.embedded.EmbeddedStores;
import dev.orrery.cases.h2.H2;
import dev.orrery.cases.http.Payments;
import dev.orrery.cases.jgroups.JGroups;
import dev.orrery.cases.jgroupsraft.JGroupsRaft;
import dev.orrery.cases.jobs.Jobs;
import dev.orrery.cases.kafka.Pipeline;
import dev.orrery.cases.locks.Locks;
import dev.orrery.cases.microraft.MicroRaftHosts;
import dev.orrery.cases.netty.NettyEcho;
import dev.orrery.cases.pools.Pools;
import dev.orrery.cases.shop.SpringShop;
import dev.orrery.cases.stores.EtcdRegister;
import dev.orrery.cases.stores.PostgresCommits;
import dev.orrery.cases.stores.RedisWrites;
import dev.orrery.cases.threads.ThreadBugs;
import dev.orrery.cases.zookeeper.Ensemble;
import dev.orrery.cases.zookeeper.FailedStarts;
import dev.orrery.cases.zookeeper.LostWrites;
import dev.orrery.run.Catalog;
import java.util.List;

/** The systems that run as hosts, and their scenarios, by name. */
public final class CaseStudies implements Catalog {
  @Override
  public List<Item> systems() {
    return List.of(
        new Item(
            "http",
            "The JDK's HTTP server and client, with a retry that charges twice",
            new Payments()),
        new Item("netty-echo", "An echo service on Netty's NIO transport", new NettyEcho()),
        new Item(
            "jgroups",
            "JGroups membership over TCP, through crashes and partitions",
            new JGroups()),
        new Item(
            "microraft-hosts",
            "MicroRaft on its own threads and clock, over sockets",
            new MicroRaftHosts()),
        new Item(
            "zookeeper",
            "Real ZooKeeper servers and clients, through restarts and power loss",
            new Ensemble()),
        new Item(
            "curator-latch", "Curator's LeaderLatch on a real ZooKeeper server", new Latches()),
        new Item("jgroups-raft", "Five jgroups-raft members with logs on disk", new JGroupsRaft()),
        new Item(
            "kafka",
            "Three stock Kafka brokers, and a copier that must be exactly once",
            new Pipeline()),
        new Item(
            "spring-shop",
            "Two replicas of a Spring Boot service with an outbox and a database",
            new SpringShop()),
        new Item(
            "postgres",
            "Stock PostgreSQL through power loss, with HikariCP",
            new PostgresCommits()),
        new Item(
            "redis",
            "Stock Redis and its append-only file through power loss, with Jedis",
            new RedisWrites()),
        new Item(
            "etcd", "Three stock etcd members under partitions and restarts", new EtcdRegister()),
        new Item("h2", "The H2 database through power loss", new H2()),
        new Item("embedded", "HSQLDB, Derby or MapDB through crashes", new EmbeddedStores()),
        new Item(
            "pools",
            "One of five pools of JDBC connections, whose database comes and goes",
            new Pools()),
        new Item("locks", "A lock of Spring Integration, Redisson or Curator", new Locks()),
        new Item("jobs", "Two workers of db-scheduler, Quartz or JobRunr", new Jobs()),
        new Item(
            "thread-bugs", "The classic bugs of threads, in 25 small programs", new ThreadBugs()));
  }

  @Override
  public List<Item> scenarios() {
    return List.of(
        new Item(
            "zookeeper-stale-follower",
            "Two followers fall behind; in 3.9.3 one loses writes for good",
            LostWrites::staleFollower),
        new Item(
            "zookeeper-log-gap",
            "A leader that once caught up by snapshot syncs a follower; 3.9.4 loses writes",
            LostWrites::logGap),
        new Item(
            "zookeeper-first-snapshot",
            "A new server loses power, and with it a snapshot that it needs to start",
            FailedStarts::firstSnapshot),
        new Item(
            "zookeeper-torn-record",
            "A power loss tears a record that was never acknowledged, and the server does not"
                + " start",
            FailedStarts::tornRecord),
        new Item(
            "zookeeper-missing-epoch",
            "A follower dies as it catches up, and does not start again",
            FailedStarts::missingEpoch),
        new Item(
            "curator-expired-session",
            "The server outlasts a session's expiry; in 5.6.0 two clients lead",
            Latches::expiredSession),
        new Item(
            "jgroups-raft-stale-leader",
            "Three members restart with unequal logs; 1.0.12 elects a stale one",
            JGroupsRaft::staleLeader));
  }
}
