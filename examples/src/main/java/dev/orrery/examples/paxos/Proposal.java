package dev.orrery.examples.paxos;

/** A value under a ballot. No two proposers share a ballot, and ballots start at 1. */
record Proposal(int ballot, String value) {}
