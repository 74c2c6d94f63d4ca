"""What every other package needs: errors, findings, files, locks and wording."""
