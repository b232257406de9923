#pragma once

/// Waits for a child that does the job "sample". With `forked`, the child is a fork that calls it, where the system has
/// those.
void sampleInChild(void (*forked)());
