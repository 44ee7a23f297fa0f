//! How busy this program and its cores have been.

#[derive(Clone, Copy, Default)]
pub struct Load {
    pub own_us: u64,
    /// Summed over the cores that it may use.
    pub idle_us: u64,
    pub core_count: u64,
}

impl Load {
    pub fn now() -> Self {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: all zeros is an empty set, and each pointer is to a live local of the stated size.
        let (cores, ticks_per_s) = unsafe {
            let mut cores: libc::cpu_set_t = std::mem::zeroed();
            libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time);
            libc::sched_getaffinity(0, size_of_val(&cores), &mut cores);
            (cores, libc::sysconf(libc::_SC_CLK_TCK) as u64)
        };
        let stat = std::fs::read_to_string("/proc/stat").unwrap_or_default();
        let idle_ticks: Vec<u64> = stat
            .lines()
            .filter_map(|line| {
                let mut fields = line.split(' ');
                let core: usize = fields.next()?.strip_prefix("cpu")?.parse().ok()?;
                // SAFETY: the index is within the set.
                let is_own = core < libc::CPU_SETSIZE as usize && unsafe { libc::CPU_ISSET(core, &cores) };
                is_own.then(|| fields.skip(3).take(2).filter_map(|ticks| ticks.parse::<u64>().ok()).sum())
            })
            .collect();
        Self {
            own_us: time.tv_sec as u64 * 1_000_000 + time.tv_nsec as u64 / 1000,
            idle_us: idle_ticks.iter().sum::<u64>() * 1_000_000 / ticks_per_s,
            core_count: idle_ticks.len() as u64,
        }
    }
}
