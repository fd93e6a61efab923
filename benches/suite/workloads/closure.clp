;;; closure.play, for CLIPS 6.4.

(defglobal ?*size* = 0 ?*n-pairs* = 0 ?*n-checksum* = 0)

(deftemplate node (slot id))
(deftemplate edge (slot from) (slot to))
(deftemplate reaches (slot from) (slot to))

(deffunction pick (?x) (div (* (mod (* (+ ?x 1000) (+ ?x 1000)) 10007) ?*size*) 10007))

(defrule nodes (declare (salience 2)) (node (id ?a&:(< (+ ?a 1) ?*size*)))
  => (assert (node (id (+ ?a 1)))))
(defrule edges (declare (salience 1)) (node (id ?a))
  => (loop-for-count (?k 0 2) (assert (edge (from ?a) (to (pick (+ (* 3 ?a) ?k)))))))

(defrule direct (edge (from ?a) (to ?b))
  => (assert (reaches (from ?a) (to ?b))))
(defrule onward (reaches (from ?a) (to ?b)) (edge (from ?b) (to ?c))
  => (assert (reaches (from ?a) (to ?c))))

(deffunction setup (?n) (reset) (bind ?*size* ?n))
(deffunction cycles (?k)
  (assert (node (id 0)))
  (run)
  (do-for-all-facts ((?r reaches)) TRUE
    (bind ?*n-pairs* (+ ?*n-pairs* 1))
    (bind ?*n-checksum* (+ ?*n-checksum* (* (+ ?r:from 1) (+ ?r:to 7))))))
