//! Runs independent jobs on several threads, as far as `--threads` and make's jobserver allow.

use crate::options::Options;
use jobserver::Client;
use std::panic::resume_unwind;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;

/// A thread starts with a cold heap and cold caches, which fewer statements than this do not repay.
const WORTH_A_THREAD: usize = 8_000;
/// No pass recurses as deeply as its function is large. A limit on the address space counts even untouched stack.
const STACK_BYTES: usize = 16 << 20;

// SAFETY: `from_env` trusts that the descriptors named in the environment are make's. `check_pipe` rejects
// any that is not a pipe, and this is the only client in the process.
static JOBSERVER: LazyLock<Option<Client>> = LazyLock::new(|| unsafe { Client::from_env_ext(true) }.client.ok());

/// Applies `work` to each job, largest first, and gives the results in the jobs' order.
pub fn map<J: Send, R: Send>(
    options: &Options,
    jobs: Vec<J>,
    size: impl Fn(&J) -> usize,
    work: impl Fn(J) -> R + Sync,
) -> Vec<R> {
    let wanted = jobs.len().min(jobs.iter().map(&size).sum::<usize>() / WORTH_A_THREAD);
    // Debug counters number transformations in the order in which they happen.
    if wanted < 2 || !options.dumps.counter_limits.is_empty() {
        return jobs.into_iter().map(work).collect();
    }
    let threads =
        options.threads.or_else(|| Some(thread::available_parallelism().ok()?.get())).unwrap_or(1).min(wanted);
    let mut queue: Vec<_> = jobs.into_iter().enumerate().collect();
    queue.sort_by_key(|(_, job)| size(job));
    let queue = Mutex::new(queue);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let drain = || std::iter::from_fn(&next).map(|(index, job)| (index, work(job))).collect::<Vec<_>>();

    let mut results = thread::scope(|scope| {
        let start_worker = |_| {
            let token = match &*JOBSERVER {
                Some(jobserver) => Some(jobserver.try_acquire().ok()??),
                None => None,
            };
            let body = move || (drain(), token).0;
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, body).ok()
        };
        let workers: Vec<_> = (1..threads).map_while(start_worker).collect();
        let mut results = drain();
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
