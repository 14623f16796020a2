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
    world.preset("batch", "5");
    world.preset("bug", "unsynced-vote");
    world.preset("changes", "1");
    world.preset("heartbeat", "22");
    world.preset("nominations", "1");
    world.preset("pace", "60");
    Catalog.find("raft").define(world);
    Story story = world.script().story();
    story
        .at(0)
        .drawing(13_511_079, 8_760_909, 32_574_057)
        .take(new Step.Boot(List.of(), List.of()));
    story.at(82_574_057).drawing(0).take(new Step.Fire("n2", "election"));
    // PreVoteRequest[term=0, signatureIndex=0, signatureTerm=0]
    story.at(83_574_057).take(new Step.Deliver(new MessageId("n2", "n1", 1, "PreVoteRequest")));
    // PreVoteReply[term=0, granted=true]
    story
        .at(84_574_057)
        .drawing(0)
        .take(new Step.Deliver(new MessageId("n1", "n2", 1, "PreVoteReply")));
    story.at(84_574_057).drawing(0).take(new Step.Fire("n0", "election"));
    // PreVoteRequest[term=0, signatureIndex=0, signatureTerm=0]
    story.at(85_574_057).take(new Step.Deliver(new MessageId("n0", "n1", 1, "PreVoteRequest")));
    // PreVoteReply[term=0, granted=true]
    story
        .at(86_574_057)
        .drawing(0)
        .take(new Step.Deliver(new MessageId("n1", "n0", 1, "PreVoteReply")));
    // VoteRequest[term=1, signatureIndex=0, signatureTerm=0]
    story
        .at(87_574_057)
        .drawing(0, 0)
        .take(new Step.Deliver(new MessageId("n0", "n1", 2, "VoteRequest")));
    story.at(87_574_057).drawing(0).take(new Step.Crash("n1", true, -1));
    // VoteReply[term=1, granted=true]
    story.at(88_574_057).take(new Step.Deliver(new MessageId("n1", "n0", 2, "VoteReply")));
    story.at(88_574_057).drawing(0).take(new Step.Start("n1"));
    // VoteRequest[term=1, signatureIndex=0, signatureTerm=0]
    story
        .at(88_574_057)
        .drawing(0)
        .take(new Step.Deliver(new MessageId("n2", "n1", 2, "VoteRequest")));
    // VoteReply[term=1, granted=true]
    story.at(89_574_057).take(new Step.Deliver(new MessageId("n1", "n2", 2, "VoteReply")));
    story.finish();
  }
}
