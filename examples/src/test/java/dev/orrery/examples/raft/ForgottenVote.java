package dev.orrery.examples.raft;

import dev.orrery.Story;
import dev.orrery.SystemDefinition;
import dev.orrery.World;
import dev.orrery.run.Catalog;
import dev.orrery.trace.MessageId;
import dev.orrery.trace.Step;
import java.util.List;

// These steps broke: one leader per term
public final class ForgottenVote implements SystemDefinition {
  @Override
  public void define(World world) throws Exception {
    world.preset("batch", "4");
    world.preset("bug", "unsynced-vote");
    world.preset("changes", "0");
    world.preset("heartbeat", "10");
    world.preset("nominations", "0");
    world.preset("pace", "60");
    Catalog.find("raft").define(world);
    Story story = world.script().story();
    story.at(0).drawing(2_994_493, 5_166_637, 18_968_570).take(new Step.Boot(List.of(), List.of()));
    story.at(55_166_637).drawing(0).take(new Step.Fire("n1", "election"));
    // PreVoteRequest[term=0, signatureIndex=0, signatureTerm=0]
    story.at(56_166_637).take(new Step.Deliver(new MessageId("n1", "n0", 1, "PreVoteRequest")));
    story.at(68_968_570).drawing(0).take(new Step.Fire("n2", "election"));
    // PreVoteReply[term=0, granted=true]
    story
        .at(68_968_570)
        .drawing(0)
        .take(new Step.Deliver(new MessageId("n0", "n1", 1, "PreVoteReply")));
    // PreVoteRequest[term=0, signatureIndex=0, signatureTerm=0]
    story.at(69_968_570).take(new Step.Deliver(new MessageId("n2", "n0", 1, "PreVoteRequest")));
    // VoteRequest[term=1, signatureIndex=0, signatureTerm=0]
    story
        .at(69_968_570)
        .drawing(0, 0)
        .take(new Step.Deliver(new MessageId("n1", "n0", 2, "VoteRequest")));
    story.at(69_968_570).drawing(0).take(new Step.Crash("n0", true, -1));
    story.at(69_968_570).drawing(0).take(new Step.Start("n0"));
    // VoteReply[term=1, granted=true]
    story.at(70_968_570).take(new Step.Deliver(new MessageId("n0", "n1", 2, "VoteReply")));
    // PreVoteReply[term=0, granted=true]
    story
        .at(70_968_570)
        .drawing(0)
        .take(new Step.Deliver(new MessageId("n0", "n2", 1, "PreVoteReply")));
    // VoteRequest[term=1, signatureIndex=0, signatureTerm=0]
    story
        .at(71_968_570)
        .drawing(0)
        .take(new Step.Deliver(new MessageId("n2", "n0", 2, "VoteRequest")));
    // VoteReply[term=1, granted=true]
    story.at(72_968_570).take(new Step.Deliver(new MessageId("n0", "n2", 2, "VoteReply")));
    story.finish();
  }
}
