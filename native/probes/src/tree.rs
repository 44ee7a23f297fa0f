use crate::process::{Stat, cpu_ns};
use std::collections::BTreeMap;
use std::fs;

/// Some processes and all their descendants, also those that start later.
pub struct Tree {
    is_member: BTreeMap<i32, bool>,
    newest_pid: String,
}

impl Tree {
    pub fn new(roots: &[i32]) -> Self {
        Self { is_member: roots.iter().map(|&pid| (pid, true)).collect(), newest_pid: String::new() }
    }

    pub fn members(&mut self) -> Vec<i32> {
        // Listing /proc is the costly part, and needless until the kernel has given out another id.
        let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let newest_pid = load.split_whitespace().last().unwrap_or_default();
        if newest_pid.is_empty() || newest_pid != self.newest_pid {
            self.newest_pid = newest_pid.to_owned();
            for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
                if let Some(pid) = entry.file_name().to_str().and_then(|name| name.parse().ok()) {
                    self.classify(pid);
                }
            }
        }
        self.is_member.iter().filter(|(_, member)| **member).map(|(&pid, _)| pid).collect()
    }

    /// The CPU time of each member that is still there.
    pub fn cpu_ns(&mut self) -> BTreeMap<i32, u64> {
        self.members().into_iter().filter_map(|pid| Some((pid, cpu_ns(pid)?))).collect()
    }

    fn classify(&mut self, pid: i32) -> bool {
        if let Some(&known) = self.is_member.get(&pid) {
            return known;
        }
        let member = Stat::read(pid).is_some_and(|stat| stat.parent > 0 && self.classify(stat.parent));
        self.is_member.insert(pid, member);
        member
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::{Command, Stdio};

    #[test]
    fn a_child_that_starts_later_joins_and_the_parent_does_not() {
        let own = std::process::id() as i32;
        let mut tree = Tree::new(&[own]);
        assert_eq!(tree.members(), [own]);
        let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
        let members = tree.members();
        drop(child.stdin.take());
        child.wait().unwrap();
        assert_eq!(members.len(), 2);
        assert!(members.contains(&(child.id() as i32)));
    }
}
