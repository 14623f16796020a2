package dev.orrery.run;

import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.campaign.Campaign;
import dev.orrery.internal.campaign.ShardMerger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Joins the parts of a campaign that {@link Simulation#shard} split. */
public final class Shards {
  private Shards() {}

  /**
   * The results that one {@link Simulation#run} of the whole campaign gives: first those that it
   * gives to {@link Simulation#onFailure}, and last the one that it returns. The system is found by
   * its name, as by {@link Catalog#find}.
   *
   * @param folders where the shards were {@linkplain Simulation#keepIn kept}
   * @param remarks receives warnings
   * @throws BadInputException if a shard is missing, unfinished, damaged or of another campaign
   */
  public static List<Result> merge(List<Path> folders, Consumer<String> remarks) {
    List<Result> results = new ArrayList<>();
    Campaign.Listener listener =
        new Campaign.Listener(
            Thread.currentThread()::isInterrupted, line -> {}, remarks, found -> {}, results::add);
    Result last = ShardMerger.run(folders, name -> Subject.of(name, Catalog.find(name)), listener);
    results.add(last);
    return List.copyOf(results);
  }
}
