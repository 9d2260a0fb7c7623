//! The interpreter's loop. It runs quick operations while it can, and a full `step` where one
//! gives up.
//!
//!     quick quick quick step quick call quick quick return

use super::machine::{Frame, Machine};
use super::quick::{self, Pause};
use crate::ast::GlobalId;
use crate::toolbox::machines::process::stop::{Result, Stop};

impl Machine<'_> {
    /// Runs until only `depth` calls are left.
    pub fn execute(&mut self, depth: usize) -> Result<()> {
        while self.frames.len() > depth {
            // Quick operations are not counted, so a limit allows none.
            let pause =
                if self.process.steps.is_some() { self.count_step()? } else { self.hurry() };
            match pause {
                Some(Pause::Call(callee)) => match &self.code[callee as usize] {
                    Some(code) => self.enter(code, 0)?,
                    None => self.call(GlobalId(callee), 0)?,
                },
                Some(Pause::CallWithStack(callee, bytes)) => {
                    self.call(GlobalId(callee), bytes as usize)?
                }
                Some(Pause::Return) => self.leave(),
                None => match self.step() {
                    Err(stop) if matches!(*stop, Stop::Jumped) && self.frames.len() > depth => {}
                    result => result?,
                },
            }
        }
        Ok(())
    }

    fn count_step(&mut self) -> Result<Option<Pause>> {
        self.process.count_step().inspect_err(|_| self.frame_mut().next += 1)?;
        Ok(None)
    }

    /// Goes as far as the quick operations can.
    #[inline(always)]
    fn hurry(&mut self) -> Option<Pause> {
        let Frame { code, mut next, base, .. } = *self.frame();
        let registers = self.registers.window(base);
        let pause = quick::run(
            code,
            &mut next,
            registers,
            &mut self.process.memory,
            &mut self.process.places,
            &mut self.outgoing,
        );
        self.frame_mut().next = next;
        pause
    }
}
