;;; oplens.el --- Eglot set-up for MLIR and Linalg op specs  -*- lexical-binding: t -*-

;;; Commentary:

;; For Emacs 29 or later.  Put this file on `load-path' and (require 'oplens).
;; Eglot shows no code lenses; Evaluate is among `eglot-code-actions'.

;;; Code:

(require 'eglot)

(define-derived-mode oplens-ir-mode prog-mode "MLIR"
  "A plain mode for MLIR, for those without LLVM's own `mlir-mode'."
  (setq-local comment-start "// ")
  (modify-syntax-entry ?/ ". 12")
  (modify-syntax-entry ?\n ">"))

(define-derived-mode oplens-spec-mode prog-mode "Op spec"
  "A mode for Linalg op YAML, so that other YAML keeps its own server."
  (setq-local comment-start "# ")
  (setq-local indent-tabs-mode nil))

(defun oplens--spec-buffer-p ()
  "Whether this buffer is a YAML file that defines ops."
  (and buffer-file-name
       (string-match-p "\\.ya?ml\\'" buffer-file-name)
       (save-excursion
         (save-restriction
           ;; `magic-mode-alist' narrows the buffer to its first 4,000 characters.
           (widen)
           (re-search-forward "^\\(--- +!\\w+OpConfig\\|structured_op:\\)" nil t)))))

(defun oplens--log-buffer-p ()
  "Whether this buffer is a log with a dump of MLIR near its start."
  (and buffer-file-name
       (string-match-p "\\.log\\'" buffer-file-name)
       (save-excursion (re-search-forward "^// -----// IR Dump " nil t))))

(add-to-list 'auto-mode-alist '("\\.mlir\\'" . oplens-ir-mode) t)
(add-to-list 'magic-mode-alist '(oplens--spec-buffer-p . oplens-spec-mode))
(add-to-list 'magic-mode-alist '(oplens--log-buffer-p . oplens-ir-mode))
(add-to-list 'eglot-server-programs
             '((mlir-mode oplens-ir-mode oplens-spec-mode) . ("oplens" "lsp")))
(dolist (hook '(mlir-mode-hook oplens-ir-mode-hook oplens-spec-mode-hook))
  (add-hook hook #'eglot-ensure))

(provide 'oplens)
;;; oplens.el ends here
